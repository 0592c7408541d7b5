dose <- 2
