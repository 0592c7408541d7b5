# Whether a logistic regression anywhere in a model is separated, and so has no optimum.

watched <- new.env()
watched$separated <- FALSE

watch_separation <- function() {
  if (!inherits(stats::glm.fit, "functionWithTrace")) {
    suppressMessages(trace("glm.fit", exit = as.call(list(note_fit, quote(environment()))),
                           print = FALSE, where = as.environment("package:stats")))
  }
}

note_fit <- function(frame) {
  fit <- returnValue()
  if (isTRUE(watched$fits) && !watched$separated && is.list(fit) &&
        grepl("binomial", fit$family$family)) {
    watched$separated <- suppressWarnings(is_separated(frame$x, fit, frame$offset))
  }
}

# At an optimum one more Newton step moves nothing. Under separation, complete or not, each step
# adds about 1 to the log-odds of the separated rows, whether or not glm warned.
is_separated <- function(x, fit, offset) {
  go_on <- function(from, steps) {
    stats::glm.fit(x, from$y, from$prior.weights, etastart = from$linear.predictors,
                   offset = offset, family = from$family, control = list(maxit = steps))
  }
  if (!fit$converged) fit <- go_on(fit, 50)
  step <- go_on(fit, 1)$linear.predictors - fit$linear.predictors
  !fit$converged || fit$deviance < 1e-6 || max(abs(step)) > 0.25
}

# The value of `fits`, and whether a logistic regression in them was separated.
watching_fits <- function(fits) {
  watch_separation()
  watched$separated <- FALSE
  watched$fits <- TRUE
  on.exit(watched$fits <- FALSE)
  list(probabilities = fits, separated = watched$separated)
}
