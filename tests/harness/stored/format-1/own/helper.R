slope <- 0.5
