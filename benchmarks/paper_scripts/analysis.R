# Three learners, each tuned by repeated cross-validation. Its port is analysis.py.
# Arguments: the table, the number of repeats, and the folder for the results.
suppressPackageStartupMessages(library(caret))
options(ranger.num.threads = 1)

arguments <- commandArgs(trailingOnly = TRUE)
patients <- na.omit(read.csv(arguments[1], stringsAsFactors = TRUE))
x <- as.matrix(patients[names(patients) != "type"])
y <- patients$type
control <- trainControl("repeatedcv", 10, repeats = as.integer(arguments[2]), classProbs = TRUE,
                        summaryFunction = twoClassSummary)

tune <- function(method, ...) {
  set.seed(1)
  fit <- train(x, y, method, metric = "ROC", trControl = control, ...)
  save_as <- function(table, name) {
    write.csv(table, file.path(arguments[3], paste0(method, "_", name, ".csv")), row.names = FALSE)
  }
  save_as(fit$results, "results")
  save_as(fit$bestTune, "best")
  save_as(predict(fit, x, type = "prob"), "risks")
}

tune("glmnet", tuneLength = 10)
tune("ranger")
tune("gbm", verbose = FALSE)
