# Not a model. Rscript run_fits.R FOLDER runs the jobs in FOLDER/jobs.csv.
# A job's answer has a row for each seed; where R gives no answer, there is no file.

folder <- commandArgs(trailingOnly = TRUE)[1]
jobs <- read.csv(file.path(folder, "jobs.csv"))

for (i in seq_len(nrow(jobs))) {
  job <- jobs[i, ]
  model <- new.env()
  sys.source(job$model, model)
  data <- read.csv(job$data, stringsAsFactors = TRUE)
  x <- data[setdiff(names(data), c("y", "in_training"))]
  if (!job$as_frame) {
    x <- as.matrix(x)
  }
  train <- data$in_training == 1
  y <- factor(data$y, levels = 0:1)
  try({
    answers <- vapply(seq_len(job$seeds), function(seed) {
      set.seed(seed)
      as.numeric(suppressWarnings(model$fit_predict(x[train, , drop = FALSE], y[train], x)))
    }, numeric(nrow(x)))
    write.table(t(answers), job$answer, row.names = FALSE, col.names = FALSE)
  })
}
