# A learner that the harness does not have built in: linear discriminant analysis.
# y_train is a factor whose second level is the positive class.

fit_predict <- function(x_train, y_train, x_test) {
  predict(MASS::lda(x_train, y_train), x_test)$posterior[, 2]
}
