# Linear discriminant analysis.
fit_predict <- function(x_train, y_train, x_test) {
  predict(MASS::lda(x_train, y_train), x_test)$posterior[, 2]
}
