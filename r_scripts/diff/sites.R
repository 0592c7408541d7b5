# The places in a script at which something is read, assigned or shown, and what their text says.
# harness/scripts/trace.py describes each field.

size_viewers <- c("nrow", "ncol", "NROW", "NCOL", "dim", "length", "names", "colnames", "rownames")
# These give a part or a plain fact of what they are given.
viewers <- c(size_viewers, "(", "[", "[[", "$", ":", "c", "-", "%>%", "head", "tail", "select",
             "pull", "levels", "class", "typeof", "mode", "dimnames", "is.na", "as.data.frame",
             "as_tibble", "as.matrix", "as.numeric", "as.vector", "unname", "sapply", "lapply")

# `rewritten` is `expr` with its blocks and functions rewritten, which have sites of their own.
add_site <- function(log, role, expr, where, targets = character(), whole = expr, rewritten = expr,
                     scope = NULL) {
  number <- length(log$sites) + 1
  log$sites[[number]] <- list2env(parent = emptyenv(), list(
    role = role, expr = expr, whole = whole, rewritten = rewritten, targets = targets,
    where = where, own_scope = scope, runs = 0, facts = NULL
  ))
  if (role == "region") log$switches[[number]] <- list2env(list(on = TRUE), parent = emptyenv())
  number
}

# When it first runs, since only then is it known which of its names are functions.
facts_of <- function(site) {
  expr <- site$expr
  given <- assigned_by(expr)
  is_region <- site$role == "region"
  target <- if (is_assignment(unwrapped(expr))) unwrapped(expr)[[2]]
  list(
    code = one_line(if (is_region) expr[[1]] else expr, 200), statement = one_line(site$whole),
    reads = I(names_read(if (is_region) expr else site$rewritten, is_region)),
    words = I(if (!is_region) unique(c(all.names(expr), texts_in(expr))) else character()),
    origin = origin_of(given, site$role),
    variable = if (is.symbol(expr)) as.character(expr) else "",
    column = column_of(target), is_outer = callee(unwrapped(expr)) == "<<-",
    has_company = is.character(expr) && length(all.vars(site$whole)) > 0,
    is_step = is_counting(target, given), view = view_in(given), roundings = I(roundings_in(given)),
    texts = I(if (any(c("if", "ifelse", "if_else", "switch", "case_when") %in% all.names(given)) ||
                    is.character(expr)) texts_in(given) else character())
  )
}

site_entry <- function(site) {
  where <- site$where
  facts <- site$facts
  if (is.null(facts)) facts <- if (is.character(site$expr)) facts_of(site) else list(code = "")
  scope <- site$own_scope
  c(facts, list(role = site$role, line = where$line, scope = where$scope, region = where$region,
                choice = where$choice, caption = c(na.omit(where$caption), "")[1]),
    if (length(site$variants)) list(variants = site$variants),
    if (!is.null(scope)) list(opens = scope$name, parameters = I(as.character(scope$parameters))))
}

assigned_by <- function(expr) {
  expr <- unwrapped(expr)
  if (is_assignment(expr) && callee(expr) != "%<>%") assigned_by(expr[[3]]) else expr
}

origin_of <- function(expr, role) {
  if (role == "region" || callee(expr) == "function") {
    return(written_out)
  }
  if (is_chore(expr)) {
    return(chore)
  }
  if (is_setting(expr)) written_out else max(origins_in(expr))
}

# The names that it may read, also in the user's functions and in the formulas that it names.
names_read <- function(expr, is_whole) {
  found <- free_names(expr, is_whole)
  plain <- Filter(function(each) !has_sites(each), functions_in(expr))
  found <- c(found, unlist(lapply(plain, function(each) {
    setdiff(all.vars(body(each)), c(names(formals(each)), targets_within(body(each))))
  })))
  if (any(c("get", "mget", "glue", "str_glue", "as.formula") %in% found)) {
    found <- c(found, unlist(strsplit(texts_in(expr), "[^[:alnum:]._]+")))
  }
  found <- setdiff(as.character(found), "")
  named <- mget(found, globalenv(), ifnotfound = list(NULL))
  unique(c(found, unlist(lapply(Filter(is.language, named), all.vars), use.names = FALSE)))
}

free_names <- function(expr, is_whole) {
  if (!is.call(expr)) {
    return(if (is.symbol(expr)) as.character(expr))
  }
  if (!is.null(attr(expr, "written")) || callee(expr) %in% c("::", ":::", "rm", "remove")) {
    return(NULL)
  }
  if (callee(expr) == "function") {
    return(setdiff(free_names(expr[[3]], is_whole), names(expr[[2]])))
  }
  parts <- if (callee(expr) == "%<>%") as.list(expr)[-1] else arguments(expr)
  if (is_assignment(expr) && callee(expr[[3]]) == "function" && !is_whole) parts <- list()
  unique(c(callee(expr), unlist(lapply(c(expr[[1]], parts), free_names, is_whole))))
}

texts_in <- function(expr) {
  if (is.call(expr)) {
    return(as.character(unlist(lapply(arguments(expr), texts_in))))
  }
  if (is.character(expr)) expr[!is.na(expr)] else character()
}

# As z is in d$z[1] <- 0, d[["z"]] <- 0 and d[, "z"] <- 0.
column_of <- function(target) {
  while (is.call(target) && length(target) > 2 && is.call(target[[2]])) target <- target[[2]]
  if (!callee(target) %in% c("$", "[", "[[") || length(target) < 3) {
    return("")
  }
  last <- as.list(target)[length(target)]
  if (callee(target) == "$" || is.character(last[[1]])) as.character(last[[1]]) else ""
}

# As i <- i + 1 is.
is_counting <- function(target, given) {
  is.symbol(target) && callee(given) %in% c("+", "-") && length(given) == 3 &&
    identical(given[[2]], target) && is.numeric(given[[3]]) && given[[3]] == 1
}

# A loop's sequence that numbers or labels its passes.
only_counts <- function(expr) {
  callee(expr) %in% c(":", "seq", "seq_len", "seq_along", "names", "colnames", "rownames", "levels",
                      "unique") || callee(expr) == "sort" && only_counts(expr[[2]]) ||
    is_setting(expr)
}

view_in <- function(expr) {
  stage <- callee(if (callee(expr) == "%>%") arguments(expr)[[2]] else expr)
  called <- setdiff(all.names(expr), c(all.vars(expr), "::", "dplyr", "utils", "base"))
  applied <- Filter(is.function, mget(all.vars(expr), baseenv(), ifnotfound = list(NULL)))
  applies <- any(c("sapply", "lapply") %in% called)
  if (stage %in% c("head", "tail")) {
    return(stage)
  }
  is_plain <- all(called %in% viewers) && !has_difference(expr) &&
    (!applies || length(applied) > 0 && all(names(applied) %in% viewers))
  if (is_plain && length(all.vars(expr))) "part" else ""
}

# A minus outside a subscript.
has_difference <- function(expr) {
  if (!is.call(expr)) {
    return(FALSE)
  }
  parts <- if (callee(expr) %in% c("[", "select")) list(expr[[2]]) else arguments(expr)
  callee(expr) == "-" || any(vapply(parts, has_difference, TRUE))
}

# Each as "decimals 2" or "digits 3".
roundings_in <- function(expr) {
  if (!is.call(expr)) {
    return(character())
  }
  parts <- arguments(expr)
  found <- as.character(unlist(lapply(parts, roundings_in)))
  handed <- Filter(function(each) is.symbol(each) && as.character(each) %in% names(rounders), parts)
  name <- c(intersect(callee(expr), names(rounders)), as.character(handed))[1]
  if (is.na(name)) {
    return(found)
  }
  count <- if (length(parts)) parts[[length(parts)]]
  if (is.symbol(count)) count <- get0(as.character(count), globalenv())
  is_given <- is.numeric(count) && length(count) == 1 && count %in% -20:20 &&
    (length(parts) > 1 || is.numeric(parts[[1]]))
  unique(c(found, paste(rounders[[name]], if (is_given) count else 6 * (name == "signif"))))
}

rounders <- c(round = "decimals", signif = "digits", round_half_up = "decimals")
