# What a statement of a user's script does, as far as its text shows.

# Where a value comes from. That of an expression is the highest among its parts.
chore <- 0
written_out <- 1
merely_read <- 2
computed <- 3

readers <- "^(q?read|load$|import|scan$|fread|vroom|dget|fromJSON|data$|dbReadTable|dbGetQuery)"
# These hand on what they are given, perhaps in part or in another form.
carriers <- c(
  "(", "{", "[", "[[", "$", "@", "<-", "=", "<<-", "%>%", ":", "return", "invisible", "c", "list",
  "data.frame", "tibble", "cbind", "rbind", "do.call", "lapply", "unlist", "unname", "get",
  "factor", "head", "tail", "select", "pull", "suppressWarnings", "suppressMessages", "paste",
  "paste0", "file.path", "here", "url", "file", "gzfile", "list.files", "system.file",
  "setDT", "setDF", "setnames", "setcolorder"
)
setters <- c("setDT", "setDF", "setnames", "setcolorder", "setorder", "setorderv", "setkey",
             "setkeyv", "setnafill", "set")
chores <- c(
  "library", "require", "requireNamespace", "dev.off", "sessionInfo", "packageVersion", "gc",
  "Sys.time", "Sys.Date", "Sys.setlocale", "proc.time", "getwd", "file.exists", "file.remove",
  "ggplot", "ggroc", "autoplot", "plot", "setTxtProgressBar", "txtProgressBar", "close", "sink",
  "file.copy", "file.rename", "unlink", "dir.create", "dir.exists", "setwd", "interactive",
  "exists", "options", "par", "set.seed", "Sys.sleep", "Sys.setenv", "tempfile", "ggsave",
  "flush.console", "makeCluster", "stopCluster", "sys.nframe", "session_info", "system.time",
  "include_graphics", "citation", "help", "?", "ls", "search", "date", "attach", "detach", "data",
  "packageDescription", "R.Version", "install.packages", "warnings", "tic", "toc", "rm"
)
operators <- c("+", "-", "*", "/", "^", "%%", "%/%", "!", "&", "|", "&&", "||", "==", "!=", "<",
               ">", "<=", ">=", "%in%", "isTRUE", "isFALSE", "is.null", "seq", "seq_len")
# These run a block where they are called.
wrappers <- c("system.time", "try", "tryCatch", "withCallingHandlers", "invisible",
              "suppressWarnings", "suppressMessages", "suppressPackageStartupMessages")
quoters <- c("~", "quote", "substitute", "expression", "bquote", "alist", "aes")
plot_layers <- "^(geom_|theme($|_)|coord_|facet_|labs$|ggtitle$|[xy]lab$)"

callee <- function(call) {
  if (!is.call(call)) {
    return("")
  }
  head <- call[[1]]
  if (callee(head) %in% c("::", ":::")) head <- head[[3]]
  if (is.symbol(head)) as.character(head) else ""
}

# Those that are evaluated. An assignment's plain target and the name after a $ are not.
arguments <- function(call) {
  found <- as.list(call)[-1]
  found <- found[vapply(found, function(each) !identical(each, quote(expr = )), TRUE)] # nolint
  name <- callee(call)
  if (name %in% c("$", "@") || is_assignment(call) && is.symbol(found[[1]])) {
    return(found[if (name %in% c("$", "@")) 1 else 2])
  }
  if (name == "%>%" && is.symbol(found[[2]])) found[[2]] <- as.call(found[2])
  found
}

is_assignment <- function(expr) callee(expr) %in% c("<-", "=", "<<-", "%<>%")

# As data.table changes a table.
changes_in_place <- function(expr) {
  callee(expr) %in% setters || callee(expr) == "[" && ":=" %in% all.names(expr)
}

is_carrier <- function(name) name %in% carriers || grepl("^as[._]", name)

# Its arguments, with a call in place of the function that lapply or do.call is to apply.
applied_arguments <- function(call) {
  parts <- arguments(call)
  if (callee(call) %in% c("lapply", "do.call")) lapply(parts, as_applied) else parts
}

as_applied <- function(expr) {
  if (callee(expr) == "function") {
    return(expr[[3]])
  }
  if (callee(expr) %in% c("::", ":::")) {
    return(if (is.function(eval(expr))) as.call(list(expr)) else expr)
  }
  name <- if (is.symbol(expr) || is.character(expr)) as.character(expr) else ""
  if (nzchar(name) && is.function(get0(name, globalenv()))) call(name) else expr
}

# The variable at the root of x, x$a or names(x)[2].
root_of <- function(expr) {
  while (is.call(expr) && length(expr) > 1) expr <- expr[[2]]
  if (is.symbol(expr) || is.character(expr)) as.character(expr) else character()
}

# The variables that the statement is sure to assign.
targets <- function(expr) {
  if (is_assignment(expr)) {
    return(c(targets(expr[[3]]), root_of(expr[[2]])))
  }
  if (changes_in_place(expr)) {
    return(root_of(expr))
  }
  if (is_wrapper(expr)) targets(expr[[2]]) else character()
}

is_wrapper <- function(expr) callee(expr) %in% c("(", wrappers) && length(expr) > 1

unwrapped <- function(expr) if (is_wrapper(expr)) unwrapped(expr[[2]]) else expr

# Those that it may assign, in the order in which they are written.
targets_within <- function(expr) {
  if (is.call(expr)) c(unlist(lapply(arguments(expr), targets_within)), targets(expr))
}

users_function <- function(name) {
  if (nzchar(name)) get0(name, globalenv(), mode = "function", inherits = FALSE)
}

# The origins of its parts. That of a variable is known only from the run.
origins_in <- function(expr, entered = character()) {
  if (is.symbol(expr)) {
    return(origin_of_name(as.character(expr)))
  }
  name <- callee(expr)
  if (!is.call(expr) || name %in% c("function", "stop", "stopifnot") || is_printer(name)) {
    return(written_out)
  }
  own <- users_function(name)
  if (is.null(own) && (grepl(readers, name) || name %in% c("::", ":::"))) {
    return(merely_read)
  }
  parts <- applied_arguments(expr)
  if (name == "if") parts <- parts[-1]
  is_plain <- is_carrier(name) || name == "if" || name == "-" && length(parts) == 1
  of_call <- if (is_plain) written_out else computed
  if (!is.null(own) && !name %in% entered) of_call <- origins_in(body(own), c(entered, name))
  unique(c(of_call, unlist(lapply(parts, origins_in, entered))))
}

origin_of_name <- function(name) {
  if (name == "" || startsWith(name, "..") || exists(name, globalenv(), inherits = FALSE)) {
    return(written_out)
  }
  found <- get0(name, parent.env(globalenv()))
  is_data_set <- !is.null(found) && !is.function(found) && !exists(name, baseenv())
  if (is_data_set || grepl(readers, name)) merely_read else written_out
}

# It loads a package, draws a figure or shows the time, which are no results.
is_chore <- function(expr) {
  name <- callee(expr)
  if (is.symbol(expr) || is.call(expr) && callee(expr[[1]]) == "$") {
    return(any(grepl("^(R\\.version|version$|opts_(chunk|knit)$)", all.names(expr))))
  }
  if (name %in% c("lapply", "sapply", "vapply")) {
    return(any(c("library", "require") %in% all.names(expr)))
  }
  parts <- if (is.call(expr)) Filter(is.language, arguments(expr))
  if (name %in% c("+", "-", "difftime")) {
    return(any(vapply(parts, is_chore, TRUE)))
  }
  if (name %in% c("(", "$", "[", "[[", "format", "round", "as.numeric", "invisible",
                  "suppressMessages") || is_printer(name)) {
    return(length(parts) == 1 && is_chore(parts[[1]]))
  }
  (name %in% chores || grepl(plot_layers, name)) && is.null(users_function(name))
}

is_figure <- function(expr) {
  name <- callee(unwrapped(expr))
  if (name %in% c("print", "+")) {
    return(is_figure(unwrapped(expr)[[2]]))
  }
  drawers <- c("plot", "ggplot", getNamespaceExports("graphics"), getNamespaceExports("grDevices"))
  name %in% setdiff(drawers, c("stem", "boxplot.stats")) && is.null(users_function(name))
}

# It is a constant, or room for results to come. `settings` are variables that count as constants.
is_setting <- function(expr, settings = character()) {
  if (!is.call(expr)) {
    return(!is.symbol(expr) || as.character(expr) %in% c(settings, "T", "F", "pi"))
  }
  name <- callee(expr)
  if (!is.null(users_function(name))) {
    return(FALSE)
  }
  if (name %in% c("numeric", "double", "integer", "character", "logical", "vector")) {
    return(TRUE)
  }
  parts <- arguments(expr)
  is_filled <- name %in% c("matrix", "array", "rep", "setNames")
  if (is_filled) parts <- head(parts[!names_of(parts) %in% c("nrow", "ncol", "dim")], 1)
  is_plain <- is_filled || name %in% operators || is_carrier(name)
  is_chore(expr) || is_plain && all(vapply(parts, is_setting, TRUE, settings))
}

names_of <- function(x) if (is.null(names(x))) character(length(x)) else names(x)

one_line <- function(expr, most = 100) {
  users <- options(scipen = 0)
  on.exit(options(users))
  text <- gsub("\\s+", " ", paste(deparse(expr, 500, nlines = 20), collapse = " "))
  if (nchar(text) > most) paste0(substr(text, 1, most - 3), "...") else text
}
