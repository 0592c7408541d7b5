# Writes real tables of two classes, "outcome" being 0 or 1, to the folder that is the one argument.

data(Sonar, DNA, Satellite, LetterRecognition, Shuttle, Ionosphere, package = "mlbench")
data(musk, spam, package = "kernlab")
data(mdrr, segmentationData, package = "caret")
data(diamonds, package = "ggplot2")

write_table <- function(name, x, y) {
  x <- sapply(x, function(column) as.numeric(as.character(column)))
  path <- file.path(commandArgs(trailingOnly = TRUE), paste0(name, ".csv"))
  write.csv(cbind(x, outcome = as.integer(y)), path, row.names = FALSE)
}

write_table("Sonar", Sonar[1:60], Sonar$Class == "M")
write_table("musk", musk[1:166], musk$Class == "1")
write_table("DNA", DNA[1:180], DNA$Class != "n")
write_table("Satellite", Satellite[1:36], grepl("damp", Satellite$classes))
write_table("LetterRecognition", LetterRecognition[-1], LetterRecognition$lettr %in% LETTERS[1:13])
write_table("Shuttle", Shuttle[1:9], Shuttle$Class != "Rad.Flow")
write_table("Ionosphere", Ionosphere[1:34], Ionosphere$Class == "good")
write_table("mdrr", mdrrDescr, mdrrClass == "Active")
write_table("segmentationData", segmentationData[-(1:3)], segmentationData$Class == "PS")
write_table("spam", spam[1:57], spam$type == "spam")
write_table("diamonds", diamonds[-(2:4)], diamonds$cut == "Ideal")
