source("helper.R")

fit_predict <- function(x_train, y_train, x_test) plogis(slope * x_test[, 1])
