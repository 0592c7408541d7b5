# A statement, rewritten to tell the log when each statement in it begins and what that assigns.
#
# Each rewriting gives two versions. The `light` one tells only what is shown. A loop or a function
# turns to it after its first passes, and then runs about as fast as the script's own code.
# `where` has the line, the scope, the region and the `if` that a statement lies in, and whether its
# value goes anywhere (`is_tail`).

versions_of <- function(expr, where, log) {
  switch(
    callee(expr),
    `{` = of_block(expr, where, log),
    `if` = of_choice(expr, where, log),
    `for` = , `while` = , `repeat` = of_loop(expr, where, log),
    of_simple(expr, where, log)
  )
}

of_block <- function(expr, where, log) {
  lines <- if (!where$is_sourced) lines_of(expr)
  watched <- light <- list()
  for (k in seq_along(expr)[-1]) {
    inner <- modifyList(where, list(is_tail = where$is_tail && k == length(expr)))
    if (length(lines)) inner$line <- lines[k]
    both <- versions_of(expr[[k]], inner, log)
    watched <- c(watched, list(both$watched))
    light <- c(light, list(both$light))
  }
  list(watched = as.call(c(quote(`{`), watched)), light = as.call(c(quote(`{`), light)))
}

of_choice <- function(expr, where, log) {
  own <- add_site(log, "step", expr[[2]], where)
  if (!is_switch(expr[[2]])) where$choice <- own
  watched <- light <- expr
  for (k in seq_along(expr)[-(1:2)]) {
    both <- versions_of(expr[[k]], where, log)
    watched[k] <- list(both$watched)
    light[k] <- list(both$light)
  }
  list(watched = block(tell("begin", own), watched), light = light)
}

of_loop <- function(expr, where, log) {
  last <- length(expr)
  is_for <- callee(expr) == "for"
  head <- if (is_for) {
    add_site(log, if (only_counts(expr[[3]])) "count" else "take", expr[[3]], where,
             targets = as.character(expr[[2]]))
  } else {
    add_site(log, "step", if (last == 3) expr[[2]], where)
  }
  own <- add_site(log, "region", expr, where, targets = unique(targets_within(expr)))
  both <- versions_of(expr[[last]], modifyList(where, list(region = own, is_tail = FALSE)), log)
  opening <- list(tell("begin", head), if (is_for) tell("end", head))
  watched <- light <- expr
  watched[[last]] <- while_watched(log, own, c(opening, list(both$watched)), both$light)
  light[last] <- list(both$light)
  list(watched = block(tell("begin", head), watched, tell("leave", own)), light = light)
}

# The body of a function, or a block within a call. It has a scope of its own if that is given.
of_body <- function(expr, where, log, scope = NULL) {
  own <- add_site(log, "region", expr, where, scope = scope)
  where <- modifyList(where, list(region = own, is_tail = TRUE))
  if (!is.null(scope)) where <- modifyList(where, list(scope = own, choice = 0))
  both <- versions_of(expr, where, log)
  structure(while_watched(log, own, list(both$watched), both$light), written = expr)
}

while_watched <- function(log, region, watched, light) {
  watched <- as.call(c(quote(`{`), tell("enter", region), watched))
  call("if", call("$", log$switches[[region]], quote(on)), watched, light)
}

of_simple <- function(expr, where, log) {
  given <- unwrapped(expr)
  is_for_show <- is_assignment(given) && callee(expr) == "("
  if (!is_assignment(given) && where$is_tail && where$region == 0 && is_fixed_text(expr)) {
    light <- seen(expr, "show", expr, where, log)
  } else {
    light <- with_hooks(expr, where, log)
  }
  own <- add_site(log, "step", expr, where, targets = targets(expr), rewritten = light)
  steps <- list(tell("begin", own), light)
  if (length(targets(expr)) && !(where$is_tail && where$scope > 0)) {
    steps <- if (is_for_show) {
      list(steps[[1]], light, tell("end", own), as.name(targets(expr)[1]))
    } else {
      c(steps, tell("end", own))
    }
    # The block around it may be asked for its value.
    if (where$is_tail && where$region > 0 && is.symbol(given[[2]])) {
      steps <- c(steps, call("invisible", given[[2]]))
    } else if (where$is_tail && where$region > 0) {
      steps <- steps[1:2]
    }
  }
  list(watched = as.call(c(quote(`{`), steps)), light = light)
}

# A simple statement, with hooks at what it shows, and with its blocks and functions rewritten.
with_hooks <- function(expr, where, log, name = "") {
  head <- callee(expr)
  if (!is.call(expr) || head %in% quoters) {
    return(expr)
  }
  if (head == "function") {
    return(watched_function(expr, where, log, name))
  }
  if (log$is_notebook && is_installation(expr)) {
    return(without_installing(expr, where, log))
  }
  lines <- if (head == "{" && !where$is_sourced) lines_of(expr)
  name <- if (is_assignment(expr)) c(root_of(expr[[2]]), "")[1] else ""
  written <- expr
  for (k in seq_along(expr)) {
    if (length(lines)) where$line <- lines[k]
    if (!is.call(expr[[k]])) next
    if (k == block_place(expr) && callee(expr[[k]]) %in% c("{", "for")) {
      scope <- if (!head %in% wrappers) list(name = if (head == "local") "main" else head)
      expr[[k]] <- of_body(expr[[k]], where, log, scope)
    } else if (k == 3 && head %in% pipes && is_printer(callee(expr[[k]]))) {
      next
    } else {
      expr[[k]] <- with_hooks(expr[[k]], where, log, name)
    }
  }
  with_shown_parts(expr, written, where, log)
}

# One of a single expression stays as it is, unless it prints: scripts take such bodies apart.
watched_function <- function(expr, where, log, name) {
  code <- expr[[3]]
  if (callee(code) %in% c("{", "for") || prints_within(code)) {
    scope <- list(name = name, parameters = as.character(names(expr[[2]])))
    expr[[3]] <- of_body(code, where, log, scope)
  }
  expr
}

# The position of the argument that it runs as statements; 0 if it has none.
block_place <- function(call) {
  name <- callee(call)
  if (name %in% c(wrappers, "local")) 2 else if (name %in% c("with", "replicate")) 3 else 0
}

# A call of one of the log's hooks. It holds nothing of the log, so a function that has it can be
# saved or sent to a cluster.
tell <- function(hook, ...) as.call(list(relays[[hook]], ...))

relay_to <- function(hook) {
  relay <- function(site, value = NULL) {
    if (is.null(hooks <- .AutoloadEnv$.r_parity)) value else hooks[[HOOK]](site, value, FRAME)
  }
  parts <- list(HOOK = hook, FRAME = quote(parent.frame()))
  code <- do.call(substitute, list(body(relay), parts))
  as.function(c(formals(relay), if (hook == "see") code else call("invisible", code)), baseenv())
}

relays <- sapply(c("begin", "end", "enter", "leave", "see"), relay_to)

block <- function(...) as.call(list(quote(`{`), ...))

lines_of <- function(expr) vapply(attr(expr, "srcref"), `[`, 0L, 7)
