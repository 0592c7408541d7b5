# Naive Bayes: normal densities for numbers, and shares for factors.
fit_predict <- function(x_train, y_train, x_test) {
  predict(e1071::naiveBayes(x_train, y_train), x_test, type = "raw")[, 2]
}
