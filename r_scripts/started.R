# diff names this file in R_TESTS while a Python script runs. Every R that starts sources it.
file.create(Sys.getenv("R_PARITY_STARTED"), showWarnings = FALSE)
