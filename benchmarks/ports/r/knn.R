# The votes of the seven nearest standardised rows, and of any tied with the seventh.
fit_predict <- function(x_train, y_train, x_test) {
  centre <- colMeans(x_train)
  spread <- apply(x_train, 2, sd)
  spread[spread == 0] <- 1
  winner <- class::knn(
    scale(x_train, centre, spread), scale(x_test, centre, spread), y_train,
    k = 7, prob = TRUE
  )
  ifelse(winner == levels(y_train)[2], attr(winner, "prob"), 1 - attr(winner, "prob"))
}
