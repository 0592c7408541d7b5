x <- c(1, 2, 6) * dose
spread <- sd(x)
spread <- mad(x)
half <- function(v) v / 2
write.csv(data.frame(row = which(x > 2)), "split.csv")
cat(round(spread))
