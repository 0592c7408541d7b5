# The events of a run, and the values that are held for them within the limits on memory.

new_events <- function(most) {
  kinds <- names <- character()
  sites <- numeric()
  draws <- globals <- logical()
  values <- list() # by event, each in a list; NULL where none is held
  latest <- new.env() # for each variable of a function: the event of its large value
  assigned <- shown <- c(count = 0, elements = 0)

  add <- function(kind, site, name = "", drew = FALSE, is_global = FALSE) {
    number <- length(kinds) + 1
    globals[number] <<- is_global
    kinds[number] <<- kind
    sites[number] <<- site
    names[number] <<- name
    draws[number] <<- drew
    number
  }
  # A large value is held only while its variable has it. `key` is NULL for a global variable,
  # whose last value is read at the end.
  add_assigned <- function(site, name, value, key, drew) {
    number <- add(if (is_no_result(value)) "define" else "give", site, name, drew, is.null(key))
    size <- size_of_value(value, most$large)
    has_room <- size <= most$large && all(assigned + c(1, size) <= c(most$values, most$assigned))
    if (has_room) assigned <<- assigned + c(1, size)
    if (!is.null(key)) release(key)
    if (!has_room && !is.null(key)) latest[[key]] <- number
    if (has_room || !is.null(key)) values[[number]] <<- list(snapshot(value, has_room))
  }
  release <- function(key) {
    if (!is.null(number <- latest[[key]])) {
      values[number] <<- list(NULL)
      rm(list = key, envir = latest)
    }
  }
  add_shown <- function(site, value, drew, is_last) {
    size <- size_of_value(value, most$elements)
    number <- add(if (inherits(value, plots)) "plot" else "give", site, "", drew)
    if (!is_last && all(shown + c(1, size) <= c(most$values, most$elements))) {
      shown <<- shown + c(1, size)
      values[[number]] <<- list(snapshot(value, TRUE))
    }
  }
  environment()
}

is_no_result <- function(x) is.function(x) || is.language(x) || inherits(x, no_values)

# In elements. It stops counting beyond `most`.
size_of_value <- function(x, most, depth = 0) {
  if (!is.list(x)) {
    return(if (is.atomic(x)) length(x) else 1)
  }
  x <- unclass(x)
  size <- length(x)
  for (part in if (size <= most && depth < 4) Filter(Negate(is.language), x)) {
    size <- size + size_of_value(part, most, depth + 1)
    if (size > most) break
  }
  size
}

# R never changes a value that we hold, but data.table does.
snapshot <- function(value, may_copy) {
  if (may_copy && inherits(value, "data.table")) data.table::copy(value) else with_subject(value)
}

# The events for Python, with the global variables' last values in their places.
finished_events <- function(events, last_values, most) {
  values <- events$values
  length(values) <- length(events$kinds)
  is_final <- logical(length(values))
  for (name in names(last_values)) {
    own <- which(events$names == name & events$globals)
    if (length(own)) {
      values[[max(own)]] <- list(with_subject(last_values[[name]], values[[max(own)]][[1]]))
      is_final[max(own)] <- TRUE
    }
  }
  is_held <- !vapply(values, is.null, TRUE)
  plain <- Map(function(held, is_whole) plain_value(held[[1]], c(most, is_whole = is_whole)),
               values[is_held], is_final[is_held])
  list(
    values = setNames(plain, which(is_held)),
    events = list(kinds = I(events$kinds), sites = I(events$sites), names = I(events$names),
                  draws = I(events$draws), globals = I(events$globals), finals = I(is_final))
  )
}
