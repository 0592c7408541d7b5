# Logistic regression on a data frame, with training medians for missing numbers.
fit_predict <- function(x_train, y_train, x_test) {
  for (name in names(Filter(is.numeric, x_train))) {
    middle <- median(x_train[[name]], na.rm = TRUE)
    x_train[is.na(x_train[[name]]), name] <- middle
    x_test[is.na(x_test[[name]]), name] <- middle
  }
  fit <- glm(y ~ ., binomial, data.frame(x_train, y = y_train))
  predict(fit, x_test, type = "response")
}
