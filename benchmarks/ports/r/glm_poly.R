# For kyphosis: logistic regression with a quadratic in age.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- glm(y ~ poly(Age, 2) + Start, binomial, data.frame(x_train, y = y_train))
  predict(fit, data.frame(x_test), type = "response")
}
