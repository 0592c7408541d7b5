# Logistic regression on the first three principal components of the scaled columns.
fit_predict <- function(x_train, y_train, x_test) {
  pca <- prcomp(x_train, scale. = TRUE, rank. = 3)
  fit <- glm(y ~ ., binomial, data.frame(pca$x, y = y_train))
  predict(fit, data.frame(predict(pca, x_test)), type = "response")
}
