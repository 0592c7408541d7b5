# For pbc: logistic regression on the terms of the Mayo risk score.
fit_predict <- function(x_train, y_train, x_test) {
  formula <- y ~ age + edema + log(bili) + log(albumin) + log(protime)
  fit <- glm(formula, binomial, data.frame(x_train, y = y_train))
  predict(fit, data.frame(x_test), type = "response")
}
