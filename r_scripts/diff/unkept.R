# Work that a statement does inside a function or local(), and of which nothing comes out.

appliers <- c("lapply", "sapply", "vapply", "mapply", "apply", "tapply", "Map", "by", "do.call",
              "mclapply", "map", "map2", "imap", "walk", "walk2", "iwalk")
checks <- c("stop", "stopifnot", "warning", "on.exit", "rm", "assign", "list2env", "match.arg",
            "force", "break", "next", "function", "~")
# With these, a variable can be used without being named.
reflections <- c("get", "mget", "eval", "environment", "glue", "as.formula", "reformulate")

# `is_repeated`: it ran more than once.
drops_work <- function(expr, is_repeated) {
  expr <- unwrapped(expr)
  is_kept <- is_assignment(expr)
  while (is_assignment(expr)) expr <- unwrapped(expr[[3]])
  if (callee(expr) %in% c("source", "sys.source")) {
    return(any(vapply(arguments(expr), callee, "") == "new.env"))
  }
  drops_in_call(expr, is_kept, list(entered = character(), is_repeated = is_repeated)) %in% TRUE
}

# NA if it calls no code of the user's.
drops_in_call <- function(call, is_kept, scope) {
  name <- callee(call)
  if (name %in% c("local", "with") && length(call) > 1 + (name == "with")) {
    return(drops_in_body(call[[2 + (name == "with")]], is_kept, scope))
  }
  scope$is_repeated <- scope$is_repeated || name %in% setdiff(appliers, "do.call")
  parts <- if (name %in% appliers) arguments(call) else if (is.call(call)) list(call[[1]])
  drops <- NA
  for (part in lapply(parts, unwrapped)) {
    own <- if (is.symbol(part) || is.character(part)) as.character(part)[1] else ""
    code <- if (callee(part) == "function") part[[3]]
    if (is_users(users_function(own))) code <- body(users_function(own))
    if (!is.null(code)) {
      inner <- modifyList(scope, list(entered = c(scope$entered, own[nzchar(own)])))
      drops <- isTRUE(drops) || !own %in% scope$entered && drops_in_body(code, is_kept, inner)
    }
  }
  drops
}

drops_in_body <- function(code, is_kept, scope) {
  if (is_kept && any(reflections %in% all.names(code))) {
    return(FALSE)
  }
  scope$is_returned <- is_kept
  scope$reads <- names_read(code)
  anyNA(needed_before(code, closed_over(code), is_kept, scope))
}

names_read <- function(expr) unique(root_of_key(keys_read(expr)))

# A function that is made on the way, or a call at the exit, may read these at any later time.
closed_over <- function(expr) {
  if (callee(expr) %in% c("function", "on.exit", "~")) {
    return(names_read(expr))
  }
  if (is.call(expr)) unlist(lapply(arguments(expr), closed_over))
}

# The variables whose values are needed before it, given those that are needed after it. An NA
# among them tells that it computes something that is not needed. `is_kept`: its own value is.
needed_before <- function(expr, after, is_kept, scope) {
  name <- callee(expr)
  inner <- function(part, needed = after) needed_before(part, needed, is_kept, scope)
  if (name == "{") {
    for (part in rev(arguments(expr))) {
      after <- needed_before(part, after, is_kept, scope)
      is_kept <- FALSE
    }
    return(after)
  }
  if (name == "if") {
    branches <- lapply(as.list(expr)[-(1:2)], inner)
    return(unique(c(names_read(expr[[2]]), unlist(branches), if (length(expr) == 3) after)))
  }
  if (name %in% c("for", "while", "repeat")) {
    return(needed_before_loop(expr, after, scope))
  }
  if (name == "return" && length(expr) > 1) {
    return(needed_before(expr[[2]], after, scope$is_returned, scope))
  }
  if (is_wrapper(expr)) {
    return(c(inner(expr[[2]]), unlist(lapply(arguments(expr)[-1], names_read))))
  }
  needed_before_simple(expr, after, is_kept, scope)
}

# What each pass assigns anew is needed only within that pass, or by the next.
needed_before_loop <- function(loop, after, scope) {
  code <- loop[[length(loop)]]
  steps <- if (callee(code) == "{") arguments(code) else list(code)
  head <- if (callee(loop) != "repeat") names_read(loop[[length(loop) - 1]])
  can_leave <- callee(loop) != "for" || "break" %in% all.names(code)
  renewed <- if (!can_leave) unlist(lapply(steps, replaced_keys))
  scope$is_repeated <- TRUE
  needed <- c(setdiff(after, renewed), head, names_read(code))
  unique(c(after, head, needed_before(code, needed, FALSE, scope)))
}

needed_before_simple <- function(expr, after, is_kept, scope) {
  name <- callee(expr)
  if (name %in% c("<-", "=", "<<-")) {
    target <- root_of(expr[[2]])
    is_replaced <- is.symbol(expr[[2]]) && scope$is_repeated && !target %in% scope$reads
    if (is_kept || any(target %in% after) || name == "<<-" && !is_replaced) {
      return(unique(c(setdiff(after, if (name != "<<-") replaced_keys(expr)), names_read(expr))))
    }
    return(c(after, if (computes(expr[[3]], scope)) NA))
  }
  drops <- drops_in_call(expr, is_kept, scope)
  if (is.na(drops) && !is_kept && !is_done_for_effect(expr)) {
    has_data <- length(all.vars(expr)) > 0 || any(grepl(readers, all.names(expr)))
    return(c(after, if (has_data && computes(expr, scope)) NA))
  }
  unique(c(after, names_read(expr), if (isTRUE(drops)) NA))
}

# A helper whose value is kept may well note a size that it never uses.
computes <- function(expr, scope) {
  is_excused <- scope$is_returned && callee(expr) %in% c(size_viewers, "match.call", "match.arg")
  if (is_excused || is_setting(expr) || is_done_for_effect(expr)) {
    return(FALSE)
  }
  computed %in% origins_in(expr, numeric())
}

is_done_for_effect <- function(expr) {
  is_figure(expr) || callee(expr) %in% checks || is_chore(expr) || changes_in_place(expr) ||
    length(printing_calls(expr)) > 0
}
