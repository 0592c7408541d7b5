# A radial support vector machine. The folds behind its probabilities are random.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- e1071::svm(x_train, y_train, probability = TRUE)
  attr(predict(fit, x_test, probability = TRUE), "probabilities")[, levels(y_train)[2]]
}
