# The functions that a script defines, and whether it calls them.

# Those of the user's own that it names, and those that they name in turn.
functions_in <- function(expr) {
  found <- list()
  waiting <- names_in(expr)
  while (length(waiting)) {
    fresh <- Filter(is.function, mget(unique(waiting), globalenv(), ifnotfound = list(NULL)))
    fresh <- Filter(is_users, fresh[!names(fresh) %in% names(found)])
    found <- c(found, fresh)
    waiting <- unlist(lapply(fresh, function(each) names_in(body(each))), use.names = FALSE)
  }
  found
}

names_in <- function(expr) {
  text <- if (callee(expr) == "do.call" && is.character(expr[[2]])) expr[[2]]
  setdiff(c(all.names(expr), text, if (is_assignment(expr)) names_in(expr[[3]])), "")
}

is_users <- function(x) typeof(x) == "closure" && !isS4(x) && !isNamespace(environment(x))

# A call leaves a file in `folder`, so that one in a forked process or on a cluster is known too.
# This travels along with a watched function, and so holds little.
new_functions <- function(folder) {
  dir.create(folder)
  known <- list(folder = folder, statement = 0, makers = numeric(), noted = list())
  list2env(known, parent = baseenv())
}

# The variable's function gets a first statement that notes the call. `number` has made it.
watch_calls <- function(functions, name, number) {
  given <- get(name, globalenv())
  if (!is_users(given) || bindingIsLocked(name, globalenv())) {
    return()
  }
  functions$makers[name] <- number
  id <- paste(number, match(name, names(functions$makers)))
  code <- whole_body(given)
  if (is_noting(code) && identical(attr(code, "noted"), id)) {
    return()
  }
  note <- new_note
  environment(note) <- functions
  note <- note(id)
  # The test is written out, since it runs at every call.
  is_new <- bquote(.(environment(note))$last != .(functions)$statement)
  code <- structure(block(call("if", is_new, as.call(list(note))), code), noted = id)
  watched <- as.function(c(as.list(formals(given)), list(code)), environment(given))
  attributes(watched) <- attributes(given)
  assign(name, watched, globalenv())
}

# It is run within `functions`.
new_note <- function(id) {
  force(id)
  last <- -1
  function() {
    last <<- statement
    path <- file.path(folder, paste(id, statement))
    if (!statement %in% noted[[id]]) file.create(path, showWarnings = FALSE)
    noted[[id]] <<- union(noted[[id]], statement)
  }
}

is_noting <- function(code) is.call(code) && !is.null(attr(code, "noted"))

has_sites <- function(f) {
  code <- whole_body(f)
  while (is_noting(code)) code <- code[[3]]
  !is.null(attr(code, "written"))
}

whole_body <- base::body

# A script may take a function's body apart, as D(body(f), "x") does. R's compiler needs it whole.
hide_notes <- function() {
  replace_in_base("body", function(fun = sys.function(sys.parent())) {
    if (is.character(fun)) fun <- get(fun, parent.frame(), mode = "function")
    code <- whole_body(fun)
    if (environmentName(topenv(parent.frame())) != "compiler") {
      while (is_noting(code)) code <- code[[3]]
      if (!is.null(attr(code, "written"))) code <- attr(code, "written")
    }
    code
  })
}

# A call for a figure, as in plot(ecdf), leaves nothing to compare.
uncalled_functions <- function(log) {
  makers <- log$functions$makers
  calls <- list.files(log$functions$folder)
  callers <- as.numeric(sub(".* ", "", calls))
  counts <- vapply(callers, function(k) k > 0 && !is_figure(log$sites[[k]]$expr), TRUE)
  is_called <- paste(makers, seq_along(makers)) %in% sub(" [^ ]*$", "", calls[counts])
  functions <- intersect(log$events$names, names(Filter(is_users, log$values)))
  as.character(setdiff(functions, names(makers)[is_called]))
}
