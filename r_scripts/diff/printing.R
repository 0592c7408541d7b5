# The calls that print or write, and hooks at the values that they are given.

# These show each argument that has no name, and these their first.
joiners <- c("cat", "message", "paste", "paste0", "sprintf", "gettextf", "str_c")
printers <- c("print", "show", "str", "glimpse", "View", "writeLines", "printCoefmat", "kable",
              "kbl", "gt", "pander", "flextable", "datatable", "xtable", "paged_table", "display")
formatters <- c("format", "formatC", "prettyNum", "noquote", "toString", "format.pval")
writers <- "^(f?write|save($|RDS|Workbook)|dput$|export$|dbWriteTable$)|_write($|_)"
pipes <- c("%>%", "%T>%")

is_writer <- function(name) grepl(writers, name) && is.null(users_function(name))

is_printer <- function(name) name %in% c("cat", "message", printers) || is_writer(name)

prints_within <- function(expr) any(vapply(unique(all.names(expr)), is_printer, TRUE))

# `expr` has been rewritten within, and `written` is the same call as the script has it.
with_shown_parts <- function(expr, written, where, log) {
  is_piped <- callee(expr) %in% pipes
  stage <- if (is_piped) arguments(written)[[2]] else written
  name <- callee(stage)
  if (name == "capture.output" && !is.null(stage[["file"]]) && !is_piped) name <- "print"
  if (!is_printer(name) || length(expr) < 2) {
    return(expr)
  }
  role <- if (is_writer(name) && name != "writeLines") "write" else "show"
  if (name == "message") where$choice <- 0 # One that is not sent is mostly a needless warning.
  if (name %in% c("cat", "message") && !is_piped) {
    return(with_each_seen(expr, written, written, where, log))
  }
  if (name == "save") {
    return(with_saved_seen(expr, written, where, log))
  }
  k <- if (is_piped) 2 else first_argument(written)
  if (!is.na(k)) expr[[k]] <- seen(expr[[k]], role, written[[k]], where, log, written)
  expr
}

first_argument <- function(call) {
  names <- names_of(as.list(call))
  c(which(names %in% c("x", "object", "data", "text")), which(names == "")[-1])[1]
}

with_each_seen <- function(expr, written, whole, where, log) {
  places <- which(!names_of(as.list(written)) %in% c("sep", "file", "fill", "append", "collapse",
                                                     "labels", "appendLF", "domain", "fmt"))[-1]
  if (callee(written) %in% c("sprintf", "gettextf") && is.null(written[["fmt"]])) {
    if (length(places) > 1 || !is.character(written[[2]])) places <- places[-1]
  }
  for (k in places) {
    if (identical(written[[k]], quote(expr = ))) next # nolint
    if (is.character(written[[k]])) where$caption <- written[[k]]
    if (callee(written) == "sprintf") where$caption <- caption_in_format(written[[2]], k - 2)
    expr[[k]] <- seen(expr[[k]], "show", written[[k]], where, log, whole)
  }
  if (!"..." %in% as.character(as.list(written))) {
    return(expr)
  }
  dots <- add_site(log, "show", quote(...), where, whole = whole)
  block(call("for", quote(.dot), quote(list(...)), tell("see", dots, quote(.dot))), expr)
}

# The words that stand before the format's field of that number.
caption_in_format <- function(format, field) {
  if (is.character(format)) strsplit(gsub("%%", "", format), "%[^a-zA-Z]*[a-zA-Z]")[[1]][field]
}

# save() takes the names of its arguments, so they are shown beside it.
with_saved_seen <- function(expr, written, where, log) {
  saved <- Filter(is.symbol, as.list(written)[names_of(as.list(written)) == ""][-1])
  hooks <- lapply(saved, function(each) seen(each, "write", each, where, log, written))
  as.call(c(quote(`{`), hooks, expr))
}

# The same expression, which now shows its value to the log; or the values that it formats.
seen <- function(expr, role, written, where, log, whole = written) {
  name <- callee(written)
  if (role == "show" && name %in% joiners && length(written) > 1) {
    return(if (callee(expr) == name) with_each_seen(expr, written, whole, where, log) else expr)
  }
  if (role == "show" && name %in% formatters && !is.na(k <- first_argument(written))) {
    expr[[k]] <- seen(expr[[k]], role, written[[k]], where, log, whole)
    return(expr)
  }
  is_idle <- !is.language(written) && !(is.character(written) && where$choice > 0)
  if (is_idle || identical(written, quote(...)) || identical(written, quote(.)) ||
        is_chore(written) || is_shown_already(written) || "substitute" %in% all.names(written)) {
    return(expr)
  }
  tell("see", add_site(log, role, written, where, whole = whole, rewritten = expr), expr)
}

# Its value is only the printed form of what a hook in it has seen.
is_shown_already <- function(expr) {
  name <- callee(expr)
  if (name %in% c(pipes, "(", wrappers) && length(expr) > 1) {
    return(any(vapply(arguments(expr)[seq_len(1 + name %in% pipes)], is_shown_already, TRUE)))
  }
  is_styled <- is.call(expr) && length(expr) > 1 && is.call(expr[[2]]) &&
    grepl("^(kable_|tab_|fmt_|cols_|add_header|row_spec|column_spec|scroll_box)", name)
  is_printer(name) || is_styled && is_shown_already(expr[[2]])
}

# At the top level, such a call prints as `cat` would.
is_fixed_text <- function(expr) {
  is.character(expr) || callee(expr) %in% setdiff(c(joiners, formatters), c("cat", "message"))
}

# A condition that is a setting, and not a finding.
is_switch <- function(condition) {
  flags <- grep("verbose|quiet|silent|debug|trace", all.vars(condition), TRUE, value = TRUE)
  is_setting(condition, flags)
}

writing_calls <- function(expr) {
  if (!is.call(expr)) {
    return(list())
  }
  is_writing <- is_writer(callee(expr)) || callee(expr) == "cat" && !is.null(expr[["file"]])
  c(if (is_writing) list(expr), unlist(lapply(arguments(expr), writing_calls), recursive = FALSE))
}

# The files that it would have written, had they not been there from an earlier run.
unwritten <- function(log) {
  skipped <- Filter(function(each) each$role == "step" && !each$runs, log$sites)
  calls <- unlist(lapply(skipped, function(each) writing_calls(each$expr)), recursive = FALSE)
  names <- unlist(lapply(calls, function(call) arguments(call)[-1]), recursive = FALSE)
  is_text <- function(each) all(all.names(each) %in% c("file.path", "paste0", all.vars(each)))
  paths <- lapply(Filter(is_text, names), function(each) try(eval(each, globalenv()), TRUE))
  paths <- unlist(Filter(function(each) is.character(each) && length(each) == 1, paths))
  normalizePath(as.character(paths[file.exists(as.character(paths))]))
}
