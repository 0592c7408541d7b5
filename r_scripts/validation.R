# Validation methods for a learner with fixed settings.
#
# A method takes `fits` (see make_fits), the logical outcome and an AUC function. It returns the
# estimate, every AUC that went into it, and how many resamples had no AUC for want of a class.

# Fits on demand, each made once however many methods use it. Fit 0 is the one to all rows, fit b
# the one to resample b. A fit that is scored on held-out rows alone predicts only those.
make_fits <- function(fit_predict, x, y, resamples, seeds, held_out_only = FALSE) {
  everything <- seq_along(y)
  rows <- function(b) if (b == 0) everything else resamples[[b]]
  held_out <- function(b) setdiff(everything, rows(b))
  made <- vector("list", length(resamples) + 1)
  probability <- function(b) {
    if (is.null(made[[b + 1]])) {
      test <- if (held_out_only && b > 0) held_out(b) else everything
      seed_stream(seeds[b + 1])
      made[[b + 1]] <<- fit_predict(x[rows(b), , drop = FALSE], y[rows(b)], x[test, , drop = FALSE])
    }
    made[[b + 1]]
  }
  succeeds <- function(b) !is.null(tryCatch(probability(b), unfittable = function(e) NULL))
  list(rows = rows, held_out = held_out, probability = probability, succeeds = succeeds)
}

# Whether a learner, declared as in learners.R, can be fitted to some rows of x and y. `factors`
# are the numbers of the columns that are factors.
usable_by <- function(learner, x, y, factors = integer()) {
  function(rows) {
    has_levels <- vapply(factors, function(column) all(x[, column] %in% x[rows, column]), TRUE)
    min(table(y[rows])) >= learner$class_rows && learner$can_fit(x, rows) &&
      (all(has_levels) || !learner$needs_every_level)
  }
}

estimate_of <- function(estimate, aucs, unscored = 0) {
  list(estimate = estimate, aucs = aucs, unscored = unscored)
}

apparent <- function(fits, numbers, positive, auc) {
  value <- auc(positive, fits$probability(0))
  estimate_of(value, value)
}

# Harrell's correction: the apparent AUC, minus the mean amount by which a resample's model looks
# better on its own rows than on the original ones.
optimism <- function(fits, numbers, positive, auc) {
  scored_on <- function(rows) {
    vapply(numbers, function(b) auc(positive[rows(b)], fits$probability(b)[rows(b)]), 0)
  }
  whole <- apparent(fits, numbers, positive, auc)$estimate
  own <- scored_on(fits$rows)
  original <- scored_on(function(b) seq_along(positive))
  estimate_of(whole - mean(own - original), c(whole, own, original))
}

# The mean AUC on held-out rows, over the resamples that hold out both classes.
mean_held_out <- function(fits, numbers, positive, auc, predicted) {
  scorable <- vapply(numbers, function(b) length(unique(positive[fits$held_out(b)])) == 2, TRUE)
  aucs <- vapply(numbers[scorable], function(b) auc(positive[fits$held_out(b)], predicted(b)), 0)
  estimate_of(mean(aucs), aucs, sum(!scorable))
}

out_of_bag <- function(fits, numbers, positive, auc) {
  mean_held_out(fits, numbers, positive, auc, function(b) fits$probability(b)[fits$held_out(b)])
}

cross_validated <- function(fits, numbers, positive, auc) {
  mean_held_out(fits, numbers, positive, auc, fits$probability)
}

pooled <- function(fits, numbers, positive, auc) {
  rows <- unlist(lapply(numbers, fits$held_out))
  value <- auc(positive[rows], as.numeric(unlist(lapply(numbers, fits$probability))))
  estimate_of(value, value)
}

# A method that blends the apparent and the out-of-bag AUC by the given rule.
blended <- function(rule) {
  function(fits, numbers, positive, auc) {
    whole <- apparent(fits, numbers, positive, auc)$estimate
    oob <- out_of_bag(fits, numbers, positive, auc)
    value <- if (anyNA(c(whole, oob$estimate))) NA_real_ else rule(whole, oob$estimate)
    estimate_of(value, c(whole, oob$aucs), oob$unscored)
  }
}

rule_632 <- function(whole, oob) 0.368 * whole + 0.632 * oob

rule_632plus <- function(whole, oob) {
  overfit <- if (oob <= 0.5) 1 else if (whole <= oob) 0 else (whole - oob) / (whole - 0.5)
  weight <- 0.632 / (1 - 0.368 * overfit)
  (1 - weight) * whole + weight * max(oob, 0.5)
}

validations <- list(
  apparent = apparent, optimism = optimism, boot = out_of_bag,
  "632" = blended(rule_632), "632plus" = blended(rule_632plus),
  cv = cross_validated, repeated_cv = cross_validated, split = cross_validated, loocv = pooled
)
fold_methods <- c("cv", "repeated_cv", "split", "loocv")

# The reply of one method, whose resamples are the first (or all) of those behind `fits`.
validation_reply <- function(method, fits, y, resamples, usable, rounded_auc = mleval_auc) {
  positive <- y == levels(y)[2]
  numbers <- Filter(fits$succeeds, which(vapply(resamples, usable, TRUE)))
  plain <- validations[[method]](fits, numbers, positive, plain_auc)
  used <- if (method %in% c(fold_methods, "boot")) numbers else c(0, numbers)
  list(
    estimate = plain$estimate,
    rounded = validations[[method]](fits, numbers, positive, rounded_auc)$estimate,
    aucs = plain$aucs,
    probabilities = unlist(lapply(used, fits$probability)),
    skipped = length(resamples) - length(numbers) + plain$unscored
  )
}
