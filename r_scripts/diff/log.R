# The log of a script's run: which statements ran, and when each variable was last assigned.

watched_runs <- 1000 # of a statement in a loop, after which nobody looks whether it prints or draws

# `printings` tells how much R has printed to the console so far. `folder` is for functions.R.
# R finds a name sooner in what local() makes than in a function's own environment.
new_log <- function(printings, folder) local({ # nolint: brace_linter.
  force(printings)
  log <- environment()
  statements <- list()
  # For each statement: when it last ran, how often, and whether it then drew random numbers.
  last <- numeric()
  runs <- numeric()
  drew <- logical()
  # And whether it ever printed, or sent a message.
  has_printed <- logical()
  has_messaged <- logical()
  # And whether what it assigns may be a function.
  needs_look <- logical()
  current <- 0
  clock <- 0
  seed <- NULL
  output <- NULL
  flow <- new_flow()
  functions <- new_functions(folder)
  pass <- flow$pass
  is_watching <- FALSE # The current statement is to be looked at when it ends.
  # Statement `number` begins. This runs in every pass of a loop, so it does little.
  mark <- function(number) {
    if (is_watching) finish()
    current <<- number
    last[number] <<- clock <<- clock + 1
    if ((runs[number] <<- runs[number] + 1) <= watched_runs) begin(number)
    if (pass(number) || needs_look[number]) is_watching <<- TRUE
  }
  begin <- function(number) {
    if (runs[number] == 1) without_compiling(flow$meet(number, statements[[number]]))
    is_watching <<- TRUE
    functions$statement <- number
    seed <<- .GlobalEnv$.Random.seed
    output <<- output_so_far(printings)
  }
  finish <- function() {
    if (!is.null(output)) {
      drew[current] <<- !identical(.GlobalEnv$.Random.seed, seed)
      if (!identical(output, output_so_far(printings))) {
        has_printed[current] <<- TRUE
        flow$show(current)
      }
    }
    flow$settle()
    if (needs_look[current]) needs_look[current] <<- look_at_targets(log, current)
    output <<- NULL
    is_watching <<- FALSE
  }
  # No statement runs any more.
  rest <- function() {
    if (is_watching) finish()
    current <<- 0
    functions$statement <- 0
  }
  note_path <- function(path, use) {
    if (current) {
      statements[[current]]$paths <<- union(statements[[current]]$paths, path)
      if (use == "written") statements[[current]]$has_written <<- TRUE
    }
  }
  values <- globals() # after the last top-level statement; at first, what the profile defined
  variables <- list()
  printed <- list()
  unkept <- numeric() # the statements whose work goes nowhere
  does_more <- FALSE # It reads data, or works where its variables are not seen.
  lacks_package <- FALSE
  log
})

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

# `expr` is NULL for a statement that only holds others. `choice` is then an `if` or a `while`.
# One that `is_around` others assigns what they give.
register <- function(log, expr, line, is_counter = FALSE, choice = NULL, loop = NULL,
                     is_around = FALSE) {
  number <- length(log$statements) + 1
  log$statements[[number]] <- list(
    expr = expr, line = line, is_counter = is_counter, choice = choice, loop = loop,
    is_around = is_around, targets = targets(expr), has_written = FALSE, is_value = TRUE,
    is_result = FALSE
  )
  log$last[number] <- 0
  log$runs[number] <- 0
  log$drew[number] <- FALSE
  log$has_printed[number] <- FALSE
  log$has_messaged[number] <- FALSE
  log$needs_look[number] <- !is_counter
  log$flow$declare(expr)
  number
}

# Just after the statement. TRUE if it has made a function, and so may make another next time.
look_at_targets <- function(log, number) {
  names <- log$statements[[number]]$targets
  values <- mget(names, globalenv(), ifnotfound = list(NULL))
  if (length(names) && all(vapply(values, is_no_result, TRUE))) {
    log$statements[[number]]$is_value <- FALSE
  }
  made <- names[vapply(values, is.function, TRUE)]
  for (name in made) watch_calls(log$functions, name, number)
  length(made) > 0
}

is_no_result <- function(x) is.function(x) || is.language(x) || inherits(x, no_values)

# After a top-level statement, whose own statements are numbered from `first`.
take_stock <- function(log, first) {
  ran <- seq(first, length(log$statements))
  ran <- ran[log$runs[ran] > 0]
  ran <- ran[order(log$last[ran])]
  before <- log$values
  log$values <- globals()
  names <- as.character(names(log$values))
  is_same <- function(name) name %in% names(before) && identical(before[[name]], log$values[[name]])
  assigned <- lapply(log$statements[ran], `[[`, "targets")
  # Others were assigned by assign, load or <<-: in the last statement that names them, or the last.
  for (name in setdiff(names[!vapply(names, is_same, TRUE)], unlist(assigned))) {
    naming <- vapply(log$statements[ran], function(each) name %in% all.names(each$expr), TRUE)
    place <- if (any(naming)) max(which(naming)) else length(ran)
    assigned[[place]] <- c(assigned[[place]], name)
    note_unforeseen(log, name, ran[place])
  }
  for (k in seq_along(ran)) {
    expr <- log$statements[[ran[k]]]$expr
    for (name in in_written_order(assigned[[k]], expr)) note_assignment(log, name, ran[k])
    note_printing(log, ran[k])
    if (drops_work(expr, log$runs[ran[k]] > 1)) log$unkept <- c(log$unkept, ran[k])
    log$does_more <- log$does_more || works_unseen(expr)
  }
  for (number in rev(sort(ran))) note_chosen_printing(log, number)
  for (name in setdiff(names(log$variables), names)) log$flow$remove(name)
  log$variables <- log$variables[names(log$variables) %in% names]
}

note_unforeseen <- function(log, name, number) {
  if (is.function(log$values[[name]])) {
    watch_calls(log$functions, name, number)
    log$values[[name]] <- get(name, globalenv())
  }
  log$flow$assign(name, if (is_no_result(log$values[[name]])) 0 else number)
}

# One statement can assign many, as in `a <- if (all) b <- 1`.
in_written_order <- function(names, expr) {
  if (length(names) < 2) names else names[order(-match(names, rev(targets_within(expr)), 0))]
}

# The variable moves to the end of the log's, which so stay in the order of their last assignments.
note_assignment <- function(log, name, number) {
  statement <- log$statements[[number]]
  origins <- origins_in(statement$expr, vapply(log$variables, `[[`, 0, "origin"))
  log$does_more <- log$does_more || merely_read %in% origins
  given <- unwrapped(statement$expr)
  is_whole <- is_assignment(given) && is.symbol(given[[2]])
  is_constant <- if (statement$is_counter) {
    only_counts(given[[3]])
  } else {
    is_whole && is_setting(given[[3]]) || is_assignment(given) && is_chore(given[[3]])
  }
  is_result <- max(origins) == computed && !is_constant
  log$statements[[number]]$is_result <- is_result && statement$is_value
  log$variables[[name]] <- NULL
  log$variables[[name]] <- list(
    name = name, line = statement$line, origin = max(origins), drew = log$drew[number],
    code = one_line(statement$expr, 200), is_setting = !is_result && max(origins) != merely_read
  )
}

# A loop's sequence that numbers or labels its passes.
only_counts <- function(expr) {
  callee(expr) %in% c(":", "seq", "seq_len", "seq_along", "names", "colnames", "rownames", "levels",
                      "unique") || callee(expr) == "sort" && only_counts(expr[[2]])
}

# What the script computed and did not keep: values that were replaced unused, and unkept work.
lost_results <- function(log) {
  lost <- Filter(function(each) log$statements[[each$number]]$is_result, log$flow$lost)
  lost <- c(unname(lost), lapply(log$unkept, function(number) list(number = number, name = "")))
  lapply(lost[order(vapply(lost, `[[`, 0, "number"))], function(each) {
    statement <- log$statements[[each$number]]
    list(variable = each$name, code = one_line(statement$expr), line = statement$line)
  })
}
