# Not a model. Rscript write_tables.R FOLDER writes each real table there as a CSV file.

with_outcome <- function(table, positive, drop) {
  cbind(table[setdiff(names(table), drop)], y = as.integer(positive))
}

pima <- MASS::Pima.tr
birthwt <- MASS::birthwt
birthwt$race <- c("white", "black", "other")[birthwt$race]
biopsy <- MASS::biopsy
melanoma <- MASS::Melanoma
pbc <- survival::pbc
pbc <- with_outcome(pbc, pbc$status == 2, c("id", "time", "status"))
kyphosis <- rpart::kyphosis
lung <- survival::lung
veteran <- survival::veteran

tables <- list(
  pima = with_outcome(pima, pima$type == "Yes", "type"),
  birthwt = with_outcome(birthwt, birthwt$low == 1, c("low", "bwt")),
  biopsy = na.omit(with_outcome(biopsy, biopsy$class == "malignant", c("ID", "class"))),
  melanoma = with_outcome(melanoma, melanoma$status == 1, c("time", "status")),
  pbc = na.omit(pbc),
  pbc_missing = pbc,
  kyphosis = with_outcome(kyphosis, kyphosis$Kyphosis == "present", "Kyphosis"),
  lung = na.omit(with_outcome(lung, lung$status == 2, c("inst", "time", "status"))),
  veteran = with_outcome(veteran, veteran$status == 1 & veteran$time <= 90, c("time", "status"))
)

folder <- commandArgs(trailingOnly = TRUE)[1]
for (name in names(tables)) {
  write.csv(tables[[name]], file.path(folder, paste0(name, ".csv")), row.names = FALSE)
}
