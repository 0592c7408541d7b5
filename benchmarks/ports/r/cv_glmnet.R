# The lasso at lambda.1se, from five random folds.
fit_predict <- function(x_train, y_train, x_test) {
  fit <- glmnet::cv.glmnet(x_train, y_train, family = "binomial", nfolds = 5)
  predict(fit, x_test, type = "response")[, 1]
}
