# The files that R opens while a user's model runs.

opened <- new.env()
opened$entries <- character()
opened$listener <- function(path, use) NULL

# The functions through which R reaches a file, each with the argument that names it. Most packages
# that read in compiled code hand the name to one of the last five first; foreign does not.
file_functions <- c(
  file = "description", gzfile = "description", bzfile = "description", xzfile = "description",
  zstdfile = "description", unz = "description", dyn.load = "x", readRenviron = "path",
  file.copy = "from", path.expand = "path", normalizePath = "path", file.access = "names",
  file.exists = "...", file.info = "..."
)
command_functions <- list(system = "command", pipe = "description", system2 = c("command", "args"))

watch_files <- function() {
  if (inherits(base::file, "functionWithTrace")) {
    return()
  }
  for (name in intersect(names(file_functions), ls(baseenv()))) {
    watch(name, note_files, file_functions[[name]])
  }
  for (name in names(command_functions)) watch(name, note_command, command_functions[[name]])
  for (name in c("list.files", "dir")) watch(name, note_listing, "path")
  watch("file.rename", note_made, "to")
  watch("Sys.glob", note_glob, "paths")
  watch_foreign <- function(...) {
    for (name in grep("^read\\.", getNamespaceExports("foreign"), value = TRUE)) {
      first <- names(formals(getExportedValue("foreign", name)))[1]
      watch(name, note_files, first, asNamespace("foreign"))
    }
  }
  if (isNamespaceLoaded("foreign")) watch_foreign()
  setHook(packageEvent("foreign", "onLoad"), watch_foreign)
}

# Whenever the function is called, hand the texts in these arguments of it to `note`.
watch <- function(name, note, arguments, where = baseenv()) {
  force(arguments)
  tracer <- function(frame) {
    texts <- values_in(frame, arguments)
    if (is.character(texts)) note(texts[!is.na(texts) & nzchar(texts)], frame)
  }
  call <- as.call(list(tracer, quote(environment())))
  suppressMessages(trace(name, call, print = FALSE, where = where))
}

# R switches tracing off in a tracer, and an argument may itself read a file.
values_in <- function(frame, arguments) {
  was_on <- tracingState(TRUE)
  on.exit(tracingState(was_on))
  eval(as.call(c(quote(c), lapply(arguments, as.name))), frame)
}

unwatched <- function(expr) {
  was_on <- tracingState(FALSE)
  on.exit(tracingState(was_on))
  expr
}

note_files <- function(paths, frame) {
  is_written <- any(grepl("^[wa]", get0("open", frame, inherits = FALSE, ifnotfound = "")))
  for (path in paths) note_path(path, if (is_written) "written" else "read")
}

# What another program reads cannot be seen from here, so the files that it is handed stand for it.
note_command <- function(texts, frame) {
  words <- tryCatch(scan(text = texts, what = "", quiet = TRUE), error = function(e) character())
  for (path in words[file.exists(words)]) note_path(path, "read")
  note_made(sub("^.*[=>]", "", words), frame)
}

# These may be about to be made. Only the listener hears of them.
note_made <- function(paths, frame) {
  for (path in path.expand(paths)) opened$listener(in_full(path), "made")
}

in_full <- function(path) if (startsWith(path, "/")) path else file.path(getwd(), path)

note_listing <- function(folders, frame) {
  use <- paste0("listed", if (frame$recursive) "-recursive", if (frame$ignore.case) "-any-case")
  pattern <- values_in(frame, "pattern")
  for (folder in folders) note_path(folder, use, pattern)
}

note_glob <- function(patterns, frame) {
  for (pattern in patterns) note_path(pattern, "globbed")
}

note_path <- function(path, use, pattern = "") {
  path <- path.expand(path)
  relative <- !startsWith(path, "/")
  path <- in_full(path)
  own <- c(R.home(), .libPaths(), tempdir(), "/dev", "/proc", "/sys")
  if (any(startsWith(paste0(path, "/"), paste0(own, "/"))) || is_housekeeping()) {
    return()
  }
  opened$listener(path, use)
  entry <- paste(use, if (relative) "relative" else "absolute", pattern[1], path, sep = "\t")
  opened$entries <- union(opened$entries, entry)
}

# These look at this machine's files, not at the model's.
is_housekeeping <- function() {
  chores <- list(loadNamespace, library, Sys.timezone, OlsonNames, Sys.which)
  for (frame in seq_len(sys.nframe())) {
    if (any(vapply(chores, identical, TRUE, sys.function(frame)))) {
      return(TRUE)
    }
  }
  FALSE
}

# Those since the last call, each as its use, how it was named, a listing's pattern and its path.
opened_files <- function() {
  found <- opened$entries
  opened$entries <- character()
  found
}
