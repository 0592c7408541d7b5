# caret's train, as the post's second script calls it.

# train with twoClassSummary. A setting that caret tunes pins that column of its default grid;
# any other is handed to the learner.
caret_train <- function(model, method, x, y, settings = list(), ...) {
  declared <- learners[[model]]$caret
  renamed <- names(settings) %in% names(declared$names)
  names(settings)[renamed] <- declared$names[names(settings)[renamed]]
  learner <- caret::getModelInfo(declared$method, regex = FALSE)[[1]]
  pinned <- names(settings) %in% learner$parameters$parameter
  grid <- NULL
  if (any(pinned)) {
    grid <- learner$grid(x, y, len = 3)
    grid[names(settings)[pinned]] <- settings[pinned]
  }
  control <- caret::trainControl(method = method, summaryFunction = caret::twoClassSummary,
                                 classProbs = TRUE, savePredictions = TRUE, returnResamp = "all",
                                 returnData = FALSE, ...)
  saved <- options(as.list(declared$options))
  on.exit(options(as.list(saved)))
  tune <- function(...) {
    caret::train(x, y, declared$method, metric = "ROC", trControl = control, tuneGrid = grid, ...)
  }
  pack <- if (is.null(declared$pack)) list else declared$pack
  do.call(tune, c(do.call(pack, settings[!pinned]), declared$arguments))
}

# The rows of one of train's tables, by setting (in the order of its results), resample and row.
in_results_order <- function(table, fit) {
  setting <- function(frame) do.call(paste, frame[names(fit$bestTune)])
  keys <- list(match(setting(table), setting(fit$results)), table$Resample, table$rowIndex)
  table[do.call(order, Filter(Negate(is.null), keys)), ]
}

# Every resample goes to caret, which has its own ways with one that lacks a class.
caret_reply <- function(model, method, x, y, index, seed, settings = list()) {
  names(index) <- sprintf("Resample%07d", seq_along(index))
  seed_stream(seed)
  # No indexOut: given one, caret leaves the optimism step without its rows.
  # caret prints why it gives up, and its error then says only "Stopping".
  explain <- function(error) {
    if (conditionMessage(error) == "Stopping") stop("caret stopped: no setting has a ROC.")
  }
  withCallingHandlers(
    capture.output(fit <- caret_train(model, method, x, y, settings, index = index)),
    error = explain
  )
  by_resample <- if (method == "LOOCV") numeric() else in_results_order(fit$resample, fit)$ROC
  second <- levels(y)[2]
  list(
    estimate = max(fit$results$ROC, na.rm = TRUE),
    rounded = NA_real_,
    aucs = c(fit$results$ROC, by_resample[!is.na(by_resample)]),
    probabilities = c(predict(fit, x, type = "prob")[[second]],
                      in_results_order(fit$pred, fit)[[second]]),
    skipped = sum(is.na(by_resample)) / nrow(fit$results)
  )
}
