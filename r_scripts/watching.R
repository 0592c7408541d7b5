# What R does while a model runs: the files that it opens, and the fits that have no optimum.

watched <- new.env()
watched$files <- character()
watched$separated <- FALSE

# The functions through which R reaches a file, each with the argument that names it. A package
# that reads in compiled code hands the name to one of the last five first.
file_functions <- c(
  file = "description", gzfile = "description", bzfile = "description", xzfile = "description",
  zstdfile = "description", unz = "description", dyn.load = "x", readRenviron = "path",
  file.copy = "from", list.files = "path", dir = "path", Sys.glob = "paths",
  path.expand = "path", normalizePath = "path", file.access = "names", file.exists = "...",
  file.info = "..."
)
listing_functions <- c("list.files", "dir", "Sys.glob")

watch_files <- function() {
  if (inherits(base::file, "functionWithTrace")) {
    return()
  }
  for (name in intersect(names(file_functions), ls(baseenv()))) {
    suppressMessages(trace(name, as.call(list(note_call, name, quote(environment()))),
                           print = FALSE, where = baseenv()))
  }
}

note_call <- function(name, frame) {
  argument <- call("c", as.name(file_functions[[name]]))
  paths <- tryCatch(eval(argument, frame), error = function(condition) NULL)
  if (!is.character(paths)) {
    return()
  }
  mode <- get0("open", frame, inherits = FALSE, ifnotfound = "")
  use <- if (any(grepl("^[wa]", mode))) "written" else "read"
  if (name %in% listing_functions) use <- "listed"
  for (path in paths[!is.na(paths) & nzchar(paths)]) {
    if (use == "listed" && name != "Sys.glob") {
      note_listing(path, frame$pattern, frame$recursive)
    } else {
      note_file(path, use)
    }
  }
}

# A listing counts as the glob of the endings that it found, so that one more script is a change
# and a folder of results is not.
note_listing <- function(folder, pattern, recursive) {
  found <- list.files(folder, pattern, recursive = recursive)
  endings <- unique(regmatches(found, regexpr("\\.[[:alnum:]]+$", found)))
  for (ending in endings) {
    note_file(paste0(folder, if (recursive) "/**", "/*", ending), "listed")
  }
}

note_file <- function(path, use) {
  path <- path.expand(path)
  relative <- !startsWith(path, "/")
  if (relative) path <- file.path(getwd(), path)
  own <- c(R.home(), .libPaths(), tempdir(), "/dev", "/proc", "/sys")
  if (any(startsWith(path, paste0(own, "/"))) || is_housekeeping()) {
    return()
  }
  entry <- paste(use, if (relative) "relative" else "absolute", path)
  watched$files <- union(watched$files, entry)
}

# Loading a package and finding the time zone look at this machine's files, not at the model's.
is_housekeeping <- function() {
  chores <- list(loadNamespace, library, Sys.timezone, OlsonNames)
  for (frame in seq_len(sys.nframe())) {
    if (any(vapply(chores, identical, TRUE, sys.function(frame)))) {
      return(TRUE)
    }
  }
  FALSE
}

# The files since the last call: "USE NAMED PATH" for each, in order.
opened_files <- function() {
  found <- watched$files
  watched$files <- character()
  found
}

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
