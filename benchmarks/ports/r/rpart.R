# One classification tree. Cross-validation would not change it, so there is none.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- rpart::rpart(y ~ ., data.frame(x_train, y = y_train), method = "class", xval = 0)
  predict(fit, data.frame(x_test))[, 2]
}
