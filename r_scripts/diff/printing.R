# What a script prints or writes to a file, and which variables that shows.

printers <- c("print", "cat", "message", "show", "str", "glimpse")
writers <- "^(f?write|save($|RDS|Workbook)|dput$|dump$|export$|dbWriteTable$)|_write($|_)"
size_viewers <- c("nrow", "ncol", "NROW", "NCOL", "dim", "length", "names", "colnames", "rownames")
# These show what they are given as it is, or a plain fact of it.
viewers <- c(size_viewers, "toString", "noquote", "kable", "levels", "class", "stderr", "stdout",
             "as.numeric", "as.vector", "as.character", "as.list", "as.matrix", "as.data.frame",
             "as_tibble", "as.data.table", "writeLines")
# These make a fixed text of fixed texts.
text_makers <- c("rep", "strrep", "nchar", "toupper", "tolower", "sQuote", "dQuote")
rounders <- c("sprintf", "format", "formatC", "round", "signif")
choosers <- c("if", "switch", "&&", "||")

is_writer <- function(name) grepl(writers, name) && is.null(users_function(name))

is_printer <- function(name) name %in% printers || is_writer(name)

writes_a_file <- function(call) {
  if (callee(call) == "%>%") call <- arguments(call)[[2]]
  is_to_file <- !is.null(call[["file"]]) && !callee(call[["file"]]) %in% c("stdout", "stderr")
  is_to_console <- callee(call) == "writeLines" && length(call) < 3
  is_to_file || is_writer(callee(call)) && !is_to_console
}

note_printing <- function(log, number) {
  statement <- log$statements[[number]]
  expr <- statement$expr
  if (is.null(expr) || statement$is_around) {
    return()
  }
  note <- function(shown, is_write, shows = shown_by(shown, names(log$values), is_write)) {
    if (length(shows) && !is_chore(shown)) add_printing(log, number, shown, shows, is_write)
  }
  calls <- printing_calls(expr, settings_in(log))
  for (call in calls) note(call, writes_a_file(call))
  shown <- if (is_assignment(expr)) expr[[3]] else expr
  if (callee(shown) != "function" && has_shown_within(log, number, shown)) {
    note(shown, was_silent(log, number), NA)
  } else if (!length(calls) && !is_assignment(expr) && !is_banner(expr)) {
    if (log$has_printed[number]) note(expr, FALSE)
    if (was_silent(log, number) && statement$has_written) note(expr, TRUE, NA)
  }
}

was_silent <- function(log, number) !log$has_printed[number] && !log$has_messaged[number]

settings_in <- function(log) names(Filter(function(each) each$is_setting, log$variables))

add_printing <- function(log, number, shown, shows, is_write) {
  log$printed[[length(log$printed) + 1]] <- list(
    number = number, code = one_line(shown), is_plain = !anyNA(shows), is_write = is_write,
    shows = as.character(unique(shows[!is.na(shows)]))
  )
}

# An `if` or a `while` by which the data decide what is shown, be that a fixed text or nothing.
note_chosen_printing <- function(log, number) {
  statement <- log$statements[[number]]
  choice <- statement$choice
  if (is.null(choice) || is_setting(choice[[2]], settings_in(log))) {
    return()
  }
  leaves_pass <- !is.null(statement$loop) && any(c("break", "next") %in% all.names(choice))
  steered <- log$statements[[if (leaves_pass) statement$loop else number]]$within
  is_named <- function(each) each$number %in% steered && !each$is_plain
  would_show <- function(k) {
    expr <- log$statements[[k]]$expr
    has_spoken <- !was_silent(log, k) && !is_assignment(expr) && !is_chore(expr)
    !is.null(expr) && (has_spoken || tells(c(printing_calls(expr), printing_calls_within(expr))))
  }
  is_guard <- any(c("stop", "quit", "q") %in% all.names(choice)) && !any(log$runs[steered] > 0)
  if (!is_guard && !any(vapply(log$printed, is_named, TRUE)) &&
        any(vapply(steered, would_show, TRUE))) {
    add_printing(log, number, choice, NA, FALSE)
  }
}

# A message that is not sent is mostly a warning that was not needed.
tells <- function(calls) {
  is_telling <- function(call) !callee(call) %in% c("message", choosers) && !is_chore(call)
  any(vapply(calls, is_telling, TRUE))
}

# At the script's end. One is kept if it only shows variables that still hold what it showed.
printed_results <- function(log) {
  outdated <- Filter(function(each) log$statements[[each$giver]]$is_result, log$flow$outdated)
  lapply(log$printed, function(each) {
    statement <- log$statements[[each$number]]
    roots <- gsub("`", "", sub("[$@[].*", "", each$shows))
    is_outdated <- vapply(outdated, function(old) {
      old$viewer == each$number && old$name %in% roots
    }, TRUE)
    list(code = each$code, line = statement$line, is_kept = each$is_plain && !any(is_outdated),
         shows = I(each$shows), is_write = each$is_write, paths = I(as.character(statement$paths)))
  })
}

# The files that it would have written, had they not been there from an earlier run.
unwritten <- function(log) {
  skipped <- lapply(log$statements[log$runs == 0], function(each) printing_calls(each$expr))
  calls <- Filter(writes_a_file, unlist(skipped, recursive = FALSE))
  names <- Filter(function(each) is_setting(each, names(log$values)),
                  unlist(lapply(calls, function(call) arguments(call)[-1]), recursive = FALSE))
  is_text <- function(each) all(all.names(each) %in% c("file.path", "paste0", all.vars(each)))
  paths <- lapply(Filter(is_text, names), function(each) try(eval(each, globalenv()), TRUE))
  paths <- unlist(Filter(function(each) is.character(each) && length(each) == 1, paths))
  normalizePath(as.character(paths[file.exists(as.character(paths))]))
}

# Whether a function of the user's own has shown something, or has chosen not to. What it writes to
# a file leaves no sign.
has_shown_within <- function(log, number, expr) {
  calls <- printing_calls_within(expr)
  is_silent_result <- function(call) {
    if (callee(call) %in% choosers) tells(printing_calls(call)) else writes_a_file(call)
  }
  has_shown <- !was_silent(log, number) || any(vapply(calls, is_silent_result, TRUE))
  length(calls) > 0 && has_shown && !is_banner(expr)
}

# A call such as section("Results"), of a function that only dresses fixed texts.
is_banner <- function(expr) {
  own <- functions_in(expr)
  code <- c(list(expr), lapply(own, body))
  called <- unlist(lapply(code, function(each) setdiff(all.names(each), all.vars(each))))
  known <- c(names(own), "cat", "print", "message", "writeLines", "paste", "paste0", "sprintf",
             "c", "{", "(", "<-", "=", "+", "-", "invisible", text_makers)
  reads <- setdiff(names_read(expr), known)
  has_number <- any(vapply(if (is.call(expr)) arguments(expr), is.numeric, TRUE))
  length(own) > 0 && all(called %in% known) && !length(reads) && !has_number
}

# The calls in it that print or write, but for those in a function that it defines. One that chooses
# among such calls by anything but a setting is among them.
printing_calls <- function(expr, settings = character()) {
  if (!is.call(expr) || callee(expr) == "function") {
    return(list())
  }
  last_stage <- if (callee(expr) == "%>%") arguments(expr)[[2]] else expr
  is_captured <- callee(last_stage) == "capture.output" && writes_a_file(last_stage)
  if (is_printer(callee(last_stage)) || is_captured) {
    return(list(expr))
  }
  found <- unlist(lapply(arguments(expr), printing_calls, settings), recursive = FALSE)
  is_chosen <- length(found) > 0 && callee(expr) %in% choosers && !is_switch(expr[[2]], settings)
  c(if (is_chosen) list(expr), found)
}

is_switch <- function(condition, settings) {
  flags <- grep("verbose|quiet|silent|debug|trace", all.vars(condition), TRUE, value = TRUE)
  is_setting(condition, c(settings, flags))
}

# Those in the functions of the user's own that it calls, if they show more than a fixed text.
printing_calls_within <- function(expr) {
  bodies <- c(function_bodies(expr), lapply(functions_in(expr), body))
  bodies <- c(bodies, unlist(lapply(bodies, function_bodies), recursive = FALSE))
  calls <- unlist(lapply(bodies, printing_calls), recursive = FALSE)
  Filter(function(call) length(all.vars(call)), calls)
}

# Of the functions that are written out in it.
function_bodies <- function(expr) {
  if (callee(expr) == "function") {
    return(c(list(expr[[3]]), function_bodies(expr[[3]])))
  }
  if (is.call(expr)) unlist(lapply(c(expr[[1]], arguments(expr)), function_bodies), FALSE)
}

# The variables, or parts of them, that a printed expression shows. NA stands for anything that it
# computes on the way, as it does when it rounds. A file must get whole variables.
shown_by <- function(expr, variables, is_write = FALSE) {
  name <- callee(expr)
  if (is_assignment(expr)) {
    return(root_of(expr[[2]]))
  }
  if (is_path(expr)) {
    root <- root_of(expr)
    is_elsewhere <- root == "." || exists(root, parent.env(globalenv()))
    return(if (root %in% variables) deparse1(expr) else if (!is_elsewhere) NA)
  }
  if (!is.call(expr) || name %in% c("::", ":::") || is_chore(expr)) {
    return(character())
  }
  parts <- applied_arguments(expr)
  if (name %in% c("select", "pull")) parts <- Filter(function(k) !is_column(k, variables), parts)
  shows <- unlist(lapply(parts, shown_by, variables, is_write))
  is_cut <- is_write && name %in% c("[", "[[", "head", "tail", "select")
  if (!is.null(users_function(name)) || is_cut || changes_what_it_shows(name, parts, shows)) {
    return(NA)
  }
  shows
}

changes_what_it_shows <- function(name, parts, shows) {
  if (name == "sprintf" && is.character(parts[[1]])) {
    if (!grepl("%[-0-9 ]*[^-0-9 sdi]", gsub("%%", "", parts[[1]], fixed = TRUE))) {
      return(FALSE)
    }
  }
  if (name %in% c("print", "format") && keeps_digits(parts)) {
    return(FALSE)
  }
  if (name %in% rounders) {
    is_number <- vapply(parts, is.numeric, TRUE) & names_of(parts) == ""
    return(length(shows) > 0 || any(is_number) && !any(vapply(parts, is_chore, TRUE)))
  }
  if (name %in% text_makers) {
    return(length(shows) > 0)
  }
  has_digits <- "digits" %in% names(parts) || name == "print" && sum(names_of(parts) == "") > 1
  has_digits || !(name %in% c(setdiff(carriers, "factor"), viewers) || is_printer(name))
}

# It shows at least the 7 digits that a plain print does.
keeps_digits <- function(parts) {
  digits <- parts[["digits"]]
  sum(names_of(parts) == "") == 1 && (is.null(digits) || is.numeric(digits) && digits >= 7)
}

is_column <- function(expr, variables) is.symbol(expr) && !as.character(expr) %in% variables
