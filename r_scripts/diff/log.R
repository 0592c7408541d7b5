# The log of a script's run: when each variable was last assigned, and what was printed.

watched_runs <- 1000 # of a statement in a loop, after which nobody looks whether it prints

# `printings` tells how much R has printed to the console so far.
new_log <- function(printings) {
  force(printings)
  statements <- list()
  # For each statement: when it last ran, how often, and whether it then drew random numbers.
  last <- numeric()
  runs <- numeric()
  drew <- logical()
  # And whether it ever printed, or sent a message.
  has_printed <- logical()
  has_messaged <- logical()
  current <- 0
  clock <- 0
  seed <- NULL
  output <- NULL
  # Statement `number` begins; 0 is none.
  mark <- function(number) {
    now <- .GlobalEnv$.Random.seed
    if (current) drew[current] <<- !identical(now, seed)
    if (!is.null(output) && !identical(output, output_so_far(printings))) {
      has_printed[current] <<- TRUE
    }
    seed <<- now
    current <<- number
    clock <<- clock + 1
    last[number] <<- clock
    runs[number] <<- runs[number] + 1
    output <<- if (number && runs[number] <= watched_runs) output_so_far(printings)
  }
  values <- globals() # after the last top-level statement; at first, what the profile defined
  lacks_package <- FALSE
  variables <- list()
  printed <- list()
  does_more <- FALSE # It reads data, or works where its variables are not seen.
  environment()
}

globals <- function() {
  values <- as.list(globalenv(), all.names = TRUE)
  values[names(values) != ".Random.seed"]
}

# It grows with what is printed, also where sink() takes that to a file or a variable.
output_so_far <- function(printings) {
  if (!sink.number()) {
    return(printings())
  }
  if (inherits(stdout(), "textConnection")) {
    return(textConnectionValue(stdout()))
  }
  if (isSeekable(stdout())) seek(stdout()) else Sys.time()
}

register <- function(log, expr, line, is_counter = FALSE) {
  number <- length(log$statements) + 1
  log$statements[[number]] <- list(expr = expr, line = line, is_counter = is_counter)
  log$last[number] <- 0
  log$runs[number] <- 0
  log$drew[number] <- FALSE
  log$has_printed[number] <- FALSE
  log$has_messaged[number] <- FALSE
  number
}

# After a top-level statement, whose own statements are numbered from `first`.
take_stock <- function(log, first) {
  ran <- seq(first, length(log$statements))
  ran <- ran[log$runs[ran] > 0]
  ran <- ran[order(log$last[ran])]
  before <- log$values
  log$values <- globals()
  names <- as.character(names(log$values))
  is_same <- function(name) name %in% names(before) && identical(before[[name]], log$values[[name]])
  assigned <- lapply(log$statements[ran], function(each) intersect(targets(each$expr), names))
  # Others were assigned by assign, load or <<-: in the last statement that names them, or the last.
  for (name in setdiff(names[!vapply(names, is_same, TRUE)], unlist(assigned))) {
    naming <- vapply(log$statements[ran], function(each) name %in% all.names(each$expr), TRUE)
    place <- if (any(naming)) max(which(naming)) else length(ran)
    assigned[[place]] <- c(assigned[[place]], name)
  }
  for (k in seq_along(ran)) {
    for (name in in_written_order(assigned[[k]], log$statements[[ran[k]]]$expr)) {
      note_assignment(log, name, ran[k], is_same(name), before[[name]])
    }
    note_printing(log, ran[k], overwritten_in(log, ran))
    log$does_more <- log$does_more || works_unseen(log$statements[[ran[k]]]$expr)
  }
  for (name in setdiff(names(before), names)) note_loss(log, name)
  log$variables <- log$variables[names(log$variables) %in% names]
}

# One statement can assign many, as in `took <- system.time({...})`.
in_written_order <- function(names, expr) {
  if (length(names) < 2) names else names[order(-match(names, rev(targets_within(expr)), 0))]
}

# The variable moves to the end of the log's, which so stay in the order of their last assignments.
note_assignment <- function(log, name, number, is_unchanged, old) {
  statement <- log$statements[[number]]
  is_replaced <- overwrites(statement$expr, name) || refits(statement$expr, old)
  if (!is_unchanged && is_replaced) note_loss(log, name)
  origins <- origins_in(statement$expr, vapply(log$variables, `[[`, 0, "origin"))
  log$does_more <- log$does_more || merely_read %in% origins
  log$variables[[name]] <- NULL
  log$variables[[name]] <- list(
    name = name, line = statement$line, origin = max(origins), drew = log$drew[number],
    code = one_line(statement$expr, 200)
  )
}

# The new value owes nothing to the old one.
overwrites <- function(expr, name) {
  is_updated <- is_assignment(expr) && name %in% unlist(lapply(arguments(expr), all.names))
  !(is_updated || changes_in_place(expr))
}

# As in `fit <- update(fit, ...)`: the new model does not show what the old one was.
refits <- function(expr, old) {
  is_model <- is.object(old) && is.list(old) && !is.data.frame(old)
  is_model && is_assignment(expr) && is.symbol(expr[[2]])
}

# The variables of which a loop keeps only the last round's value.
overwritten_in <- function(log, ran) {
  repeated <- Filter(function(each) !each$is_counter, log$statements[ran[log$runs[ran] > 1]])
  unlist(lapply(repeated, function(each) {
    Filter(function(name) overwrites(each$expr, name), targets(each$expr))
  }))
}

# The variable's value is gone, so what was printed of it is now only printed.
note_loss <- function(log, name) {
  if (identical(log$variables[[name]]$origin, computed)) {
    for (k in seq_along(log$printed)) {
      if (name %in% strsplit(log$printed[[k]]$roots, "\n")[[1]]) log$printed[[k]]$is_kept <- FALSE
    }
  }
}

note_printing <- function(log, number, overwritten) {
  statement <- log$statements[[number]]
  expr <- statement$expr
  note <- function(shown, shows) {
    paths <- as.character(unique(shows[!is.na(shows)]))
    roots <- sub("[$@[].*", "", paths)
    is_lost <- log$runs[number] > 1 && any(roots %in% overwritten)
    if (length(shows) && !is_chore(shown)) {
      log$printed[[length(log$printed) + 1]] <- list(
        code = one_line(shown), line = statement$line, is_kept = !anyNA(shows) && !is_lost,
        shows = paste(paths, collapse = "\n"), roots = paste(roots, collapse = "\n")
      )
    }
  }
  calls <- printing_calls(expr)
  for (call in calls) note(call, shown_by(call, names(log$values)))
  shown <- if (is_assignment(expr)) expr[[3]] else expr
  if (callee(shown) != "function" && has_shown_within(log, number, shown)) {
    note(shown, NA)
  } else if (log$has_printed[number] && !length(calls) && !is_assignment(expr)) {
    note(expr, shown_by(expr, names(log$values)))
  }
}

# Whether a function of the user's own has shown something. What it writes to a file leaves no sign.
has_shown_within <- function(log, number, expr) {
  calls <- printing_calls_within(expr)
  has_spoken <- log$has_printed[number] || log$has_messaged[number]
  length(calls) > 0 && (has_spoken || any(vapply(calls, writes_a_file, TRUE)))
}
