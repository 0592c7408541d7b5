# For pima: logistic regression with age in bands.
fit_predict <- function(x_train, y_train, x_test) {
  formula <- y ~ glu + bmi + ped + cut(age, c(-Inf, 25, 40, Inf))
  fit <- glm(formula, binomial, data.frame(x_train, y = y_train))
  predict(fit, data.frame(x_test), type = "response")
}
