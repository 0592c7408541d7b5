# The two experiments of the post, with one random stream through data, resamples and fits.

# The first: Harrell's bootstrap by hand, scored with MLeval's two-decimal AUC.
post_optimism <- function(model, x, y, resamples, settings, auc) {
  fit <- function(rows) {
    do.call(function(...) learners[[model]]$fit(x[rows, , drop = FALSE], y[rows], ...), settings)
  }
  # Every call predicts afresh, as the post does: ranger's predict takes a draw from the stream.
  score <- function(predictor, rows) {
    chance <- unname(predictor(x[rows, , drop = FALSE]))
    # Outside its ranger branch the post puts class A second, which makes it MLeval's positive.
    if (model == "ranger") auc(y[rows] == "B", chance) else auc(y[rows] == "A", 1 - chance)
  }
  everything <- seq_along(y)
  whole <- fit(everything)
  apparent <- score(whole, everything)
  optimism <- vapply(seq_len(resamples), function(b) {
    rows <- sample.int(length(y), replace = TRUE)
    predictor <- fit(rows)
    score(predictor, rows) - score(predictor, everything)
  }, 0)
  apparent - mean(optimism)
}

# The second: the best ROC that caret reports.
post_caret <- function(model, method, x, y, number, repeats, settings) {
  fit <- if (method == "repeatedcv") {
    caret_train(model, method, x, y, settings, number = number, repeats = repeats)
  } else {
    caret_train(model, method, x, y, settings, number = number)
  }
  max(fit$results$ROC)
}

# The next point of the curve, from wherever the stream stands. `method` is "" for the first script.
post_point <- function(model, method, n, p, number, repeats = 1, settings = list(),
                       real_mleval = FALSE) {
  data <- simulate(n, p)
  if (method != "") {
    return(post_caret(model, method, data$x, data$y, number, repeats, settings))
  }
  auc <- if (real_mleval) real_mleval_auc else mleval_auc
  post_optimism(model, data$x, data$y, number, settings, auc)
}

# The vector `cc` that a user's own copy of a published script leaves behind.
script_curve <- function(code, name, seed) {
  workspace <- new.env(parent = globalenv())
  statements <- parse(text = code, srcfile = name)
  # Loading a package can draw random numbers, so the script's packages are loaded first.
  for (statement in statements) {
    is_library <- is.call(statement) && identical(statement[[1]], quote(library))
    if (is_library) as_user(eval(statement, workspace))
  }
  seed_stream(seed)
  as_user(eval(statements, workspace))
  if (!is.numeric(workspace$cc)) stop(name, " left no numeric vector named cc")
  as.numeric(workspace$cc)
}
