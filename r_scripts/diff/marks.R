# A top-level statement, made to tell the log whenever one of the statements in it begins.

# `loop` is the number of the loop that it is in.
marked <- function(expr, line, log, loop = NULL) {
  name <- callee(expr)
  if (is_assignment(expr) && holds_block(expr[[3]])) {
    return(marked_assignment(expr, line, log, loop))
  }
  inner <- inner_statements(expr)
  if (is.null(inner)) {
    return(block(mark_of(log, register(log, expr, line)), expr))
  }
  own <- register(log, NULL, line, choice = if (name %in% c("if", "while")) expr, loop = loop)
  lines <- if (name == "{") lines_of(expr)
  counter <- if (name == "for") register(log, call("<-", expr[[2]], expr[[3]]), line, TRUE)
  if (name %in% c("for", "while", "repeat")) {
    loop <- own
    # R finds these too small to compile.
    for (each in c("mark", "pass")) log[[each]] <- compiled(log[[each]])
  }
  for (k in inner) {
    expr[[k]] <- marked(expr[[k]], if (length(lines)) lines[k] else line, log, loop)
  }
  log$statements[[own]]$within <- seq(own, length(log$statements))[-1]
  if (name == "for") expr[[4]] <- block(mark_of(log, counter), expr[[4]])
  if (name == "while") expr[[2]] <- block(mark_of(log, own), expr[[2]])
  if (name == "{" && !is.null(loop)) expr else block(mark_of(log, own), expr)
}

# As `took <- system.time({...})`, which assigns once its block has run.
marked_assignment <- function(expr, line, log, loop) {
  whole <- expr
  inner <- marked(expr[[3]], line, log, loop)
  own <- register(log, whole, line, is_around = TRUE)
  then_mark <- function(value) {
    force(value)
    log$mark(own)
    value
  }
  expr[[3]] <- as.call(list(then_mark, inner))
  expr
}

holds_block <- function(expr) is_wrapper(expr) && callee(unwrapped(expr)) %in% c("{", "for")

# The positions of the statements in it, or NULL if it is a simple statement.
inner_statements <- function(expr) {
  if (holds_block(expr)) {
    return(2)
  }
  switch(callee(expr), `{` = seq_along(expr)[-1], `if` = seq_along(expr)[-(1:2)],
         `for` = 4, `while` = 3, `repeat` = 2)
}

compiled <- function(f) {
  if (is.null(attr(f, "is_compiled"))) structure(compiler::cmpfun(f), is_compiled = TRUE) else f
}

mark_of <- function(log, number) as.call(list(log$mark, number))

block <- function(...) as.call(list(quote(`{`), ...))
