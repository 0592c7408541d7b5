# Which values of a script's variables were replaced before anything was made of them.
#
# A value that goes into another goes on as that one. So a result is lost just where such a chain
# ends in a value that is replaced unused. A key is a variable, or a fixed part of one, as res$a.

new_flow <- function() local({ # nolint: brace_linter.
  keys <- character()
  # For each key: the statement that gave its value, the same while nothing has used that value,
  # and the statements that have shown it.
  giver <- numeric()
  unused <- numeric()
  viewers <- list()
  # For each statement that has run: the places in `keys` of what it reads, uses, replaces, changes
  # and gives a result to, and whether it shows what it reads.
  reads <- uses <- replaces <- changes <- results <- list()
  shows <- logical()
  lost <- list()
  outdated <- list() # values that a statement showed, and that were replaced later
  leaving <- list() # values that the current statement is about to replace
  first <- 0 # of the statements in the current top-level one

  place_of <- function(new) {
    for (key in setdiff(new, keys)) {
      keys <<- c(keys, key)
      giver <<- c(giver, 0)
      unused <<- c(unused, 0)
      viewers[length(keys)] <<- list(NULL)
    }
    match(new, keys)
  }
  declare <- function(expr) place_of(c(targets(expr), replaced_keys(expr)))
  meet <- function(number, statement) {
    facts <- flow_facts(statement)
    reads[[number]] <<- c(which(keys %in% facts$holders), related(keys, facts$reads))
    uses[[number]] <<- if (facts$uses) reads[[number]] else integer()
    replaces[[number]] <<- related(keys, facts$replaces, is_within = TRUE)
    changes[[number]] <<- unique(place_of(c(statement$targets, facts$replaces)))
    results[[number]] <<- if (statement$is_counter) integer() else changes[[number]]
    shows[number] <<- facts$shows
  }
  # TRUE if there is something to settle after the statement. Loops are R's quickest way here.
  pass <- function(number) {
    for (k in uses[[number]]) unused[k] <<- 0
    if (shows[number]) view(number)
    for (k in replaces[[number]]) if (unused[k] || !is.null(viewers[[k]])) leave(k)
    for (k in changes[[number]]) giver[k] <<- number
    for (k in results[[number]]) unused[k] <<- number
    length(leaving) > 0
  }
  # It has turned out to print.
  show <- function(number) {
    if (!length(changes[[number]])) {
      uses[[number]] <<- reads[[number]]
      shows[number] <<- TRUE
      unused[reads[[number]]] <<- 0
      view(number)
    }
  }
  view <- function(number) {
    for (k in reads[[number]]) {
      if (!number %in% viewers[[k]]) viewers[[k]] <<- c(viewers[[k]], number)
    }
  }
  leave <- function(k, value = .GlobalEnv[[keys[k]]]) {
    leaving[[length(leaving) + 1]] <<- list(
      key = keys[k], value = value, unused = unused[k], giver = giver[k], viewers = viewers[[k]]
    )
    unused[k] <<- 0
    viewers[k] <<- list(NULL)
  }
  # After the statement. Nothing is lost if each pass of a loop makes the same of the same.
  settle <- function() {
    for (old in leaving) {
      is_again <- !is.null(old$value) && old$giver == giver[match(old$key, keys)] &&
        all(giver[reads[[old$giver]]] < first)
      if (is_again && identical(old$value, .GlobalEnv[[old$key]])) next
      name <- root_of_key(old$key)
      if (old$unused) lost[[paste(old$unused)]] <<- list(number = old$unused, name = name)
      for (viewer in if (old$giver) old$viewers) {
        outdated[[paste(viewer, old$giver, name)]] <<- list(
          viewer = viewer, giver = old$giver, name = name
        )
      }
    }
    leaving <<- list()
  }
  remove <- function(name) {
    for (k in related(keys, name, is_within = TRUE)) leave(k, NULL)
    settle()
  }
  # By a statement that does not say so, as through <<-.
  assign <- function(name, number) {
    k <- place_of(name)
    if (!number || !k %in% reads[[number]]) remove(name)
    giver[k] <<- number
    unused[k] <<- number
  }
  environment()
})

# `uses`: something is made of what it reads. A plot or a check makes nothing of it.
flow_facts <- function(statement) {
  if (!is.null(statement$choice)) {
    return(facts_of_choice(statement$choice))
  }
  expr <- unwrapped(statement$expr)
  replaces <- replaced_keys(expr)
  given <- expr
  while (is_assignment(given) && !is.null(key_of(given[[2]])) && callee(given) != "%<>%") {
    given <- given[[3]]
  }
  reads <- if (callee(given) != "function") keys_read(given)
  if (is_refit(given)) reads <- setdiff(reads, replaces)
  assigns <- length(statement$targets) > 0
  shows <- !is_chore(given) && length(printing_calls(given)) > 0
  list(
    reads = c(reads, if (callee(given) == "%<>%") statement$targets), replaces = replaces,
    holders = unlist(lapply(replaces, holders_of)), shows = shows,
    uses = !is_chore(given) && (assigns || shows || has_effect(given))
  )
}

facts_of_choice <- function(choice) {
  reads <- keys_read(choice[[2]])
  branches <- as.call(c(quote(`{`), as.list(choice)[-(1:2)]))
  assigned <- targets_within(branches)
  if (callee(choice) == "if" && keeps_best(branches, reads)) {
    reads <- c(reads, keys_read(branches), assigned)
  }
  steers <- callee(choice) == "while" || any(c("break", "next") %in% all.names(branches))
  list(reads = reads, shows = FALSE, uses = steers || length(assigned) > 0 || has_effect(branches))
}

# As in `if (auc > best) {best <- auc; cut <- here}`, which chooses among the passes of a loop.
keeps_best <- function(expr, compared) {
  if (is_assignment(expr)) {
    kept <- root_of(expr[[2]])
    names <- root_of_key(compared)
    return(any(kept %in% names) && any(setdiff(all.vars(expr[[3]]), kept) %in% names))
  }
  is.call(expr) && any(vapply(arguments(expr), keeps_best, TRUE, compared))
}

# As `update(fit, ...)`: the new model does not show what the old one was.
is_refit <- function(expr) callee(expr) == "update" && is.null(users_function("update"))

# It shows something, or changes a variable from afar, itself or in a function that it calls.
has_effect <- function(expr) {
  names <- unique(unlist(lapply(c(list(expr), lapply(functions_in(expr), body)), all.names)))
  any(names %in% c("<<-", "assign", "list2env", ":=", setters)) ||
    any(vapply(names, is_printer, TRUE))
}

replaced_keys <- function(expr) {
  expr <- unwrapped(expr)
  if (is_assignment(expr)) c(replaced_keys(expr[[3]]), key_of(expr[[2]]))
}

# The steps of a key are set apart by a line end, which no name holds.
key_of <- function(expr) {
  if (is.symbol(expr)) {
    return(as.character(expr))
  }
  name <- callee(expr)
  is_fixed <- name %in% c("$", "@") || name %in% c("[", "[[") && length(expr) == 3 &&
    (is.character(expr[[3]]) || is.numeric(expr[[3]]))
  if (is_fixed && !is.null(holder <- key_of(expr[[2]]))) paste0(holder, "\n", expr[[3]])
}

root_of_key <- function(keys) sub("\n.*", "", keys)

holders_of <- function(key) {
  steps <- strsplit(key, "\n", fixed = TRUE)[[1]]
  head(Reduce(function(a, b) paste0(a, "\n", b), steps, accumulate = TRUE), -1)
}

# The places of the keys that are one of these or lie within one, or else that hold one.
related <- function(keys, others, is_within = FALSE) {
  ended <- sprintf("%s\n", keys)
  is_related <- logical(length(keys))
  for (other in sprintf("%s\n", unique(others))) {
    is_related <- is_related | startsWith(ended, other) | !is_within & startsWith(other, ended)
  }
  which(is_related)
}

# Also in the functions of the user's own that it calls, and in the formulas that it names.
keys_read <- function(expr) {
  found <- c(free_keys(expr), unlist(lapply(functions_in(expr), function(each) {
    free_keys(call("function", formals(each), body(each)))
  })))
  named <- mget(unique(root_of_key(found)), globalenv(), ifnotfound = list(NULL))
  unique(c(found, unlist(lapply(Filter(is.language, named), all.vars), use.names = FALSE)))
}

# What it reads before it has assigned it.
free_keys <- function(expr) {
  key <- key_of(expr)
  if (!is.null(key) || !is.call(expr)) {
    return(key[nzchar(key)])
  }
  without <- function(keys, names) keys[!root_of_key(keys) %in% names]
  name <- callee(expr)
  if (name == "function") {
    parts <- arguments(as.call(c(quote(c), as.list(expr[[2]]), list(expr[[3]]))))
    return(without(unlist(lapply(parts, free_keys)), names(expr[[2]])))
  }
  if (name == "for") {
    return(c(free_keys(expr[[3]]), without(free_keys(expr[[4]]), as.character(expr[[2]]))))
  }
  found <- if (!nzchar(name)) free_keys(expr[[1]]) else name
  assigned <- character()
  for (part in arguments(expr)) {
    found <- c(found, without(free_keys(part), assigned))
    if (name == "{" && callee(part) %in% c("<-", "=")) assigned <- c(assigned, replaced_keys(part))
  }
  unique(found)
}
