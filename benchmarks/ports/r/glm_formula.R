# Logistic regression on every column of a data frame.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- glm(y ~ ., binomial, data.frame(x_train, y = y_train))
  predict(fit, data.frame(x_test), type = "response")
}
