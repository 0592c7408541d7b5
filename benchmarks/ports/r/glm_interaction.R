# For melanoma: logistic regression with an interaction and its main effects.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- glm(y ~ sex + age + thickness * ulcer, binomial, data.frame(x_train, y = y_train))
  predict(fit, data.frame(x_test), type = "response")
}
