# Run a user's script in the global environment, as Rscript would, and follow what it does.

# `place` gives the path of one of the job's files.
run_script <- function(path, place, most) {
  statements <- parsed(readLines(place("given"), warn = FALSE, encoding = "UTF-8"), basename(path))
  options(device = function(...) grDevices::pdf(NULL), browser = "true", pager = "cat")
  # A package's C++ would start the stream otherwise, and so seem to draw.
  if (is.null(.GlobalEnv$.Random.seed)) set.seed(NULL)
  pose_as_script(path)
  log <- new_log(size_of(place("printed")), place("calls"))
  watch_files()
  opened$listener <- log$note_path
  at_line <- function(line) write_text(sprintf("%d", line), place("line"))
  failure <- tryCatch(
    withCallingHandlers(
      run_statements(statements, log, at_line),
      warning = function(condition) {
        log$lacks_package <- log$lacks_package || callee(conditionCall(condition)) == "library"
        show_warning(condition)
      },
      message = function(condition) log$has_messaged[log$current] <- TRUE
    ),
    error = identity
  )
  files <- opened_files()
  options(warn = -1, OutDec = ".", scipen = 0, digits = 7, encoding = "native.enc")
  if (inherits(failure, "error")) {
    line <- if (log$current) log$statements[[log$current]]$line else 0
    lacks_package <- log$lacks_package || inherits(failure, "packageNotFoundError")
    return(list(failure = error_text(failure), line = line, lacks_package = lacks_package))
  }
  at_line(0)
  grDevices::graphics.off()
  while (sink.number()) sink()
  values <- lapply(log$values[names(log$variables)], plain_value, most)
  saveRDS(values, place("values.rds"), compress = FALSE)
  standard <- c("base", getOption("defaultPackages"))
  list(variables = unname(log$variables), printed = printed_results(log), lost = lost_results(log),
       uncalled = I(uncalled_functions(log)), opened = I(files), unwritten = I(unwritten(log)),
       paths = I(as.character(unlist(lapply(log$statements, `[[`, "paths")))),
       does_more = log$does_more, packages = versions(setdiff(.packages(), standard)))
}

# A function that tells the file's size, and that is quick since it is not watched.
size_of <- function(path) {
  force(path)
  info <- file.info
  function() .subset2(info(path, extra_cols = FALSE), "size")
}

# Scripts, and packages for them, look among R's arguments for their own folder.
pose_as_script <- function(path) {
  given <- c(commandArgs()[1], "--no-echo", "--no-restore", paste0("--file=", path))
  replace_in_base("commandArgs", function(trailingOnly = FALSE) { # nolint
    if (trailingOnly) character() else given
  })
}

replace_in_base <- function(name, stand_in) {
  unlockBinding(name, baseenv())
  assign(name, stand_in, baseenv())
  lockBinding(name, baseenv())
}

# `if (sys.nframe() == 0) main()` asks whether it is the main script, and here it runs within calls.
as_main <- function(expr) {
  if (callee(expr) == "if") {
    expr[[2]] <- do.call(substitute, list(expr[[2]], list(sys.nframe = function() 0L)))
  }
  expr
}

parsed <- function(code, name) {
  found <- parse(text = code, srcfile = srcfilecopy(name, code), keep.source = TRUE)
  list(expressions = as.list(found), lines = lines_of(found))
}

lines_of <- function(expr) vapply(attr(expr, "srcref"), `[`, 0L, 7)

show_warning <- function(condition) {
  if (getOption("warn") < 2) {
    if (getOption("warn") >= 0) message("Warning: ", conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
  }
}

error_text <- function(condition) {
  call <- conditionCall(condition)
  is_ours <- is.null(call) || callee(call) %in% c("eval", "withVisible")
  paste0(if (!is_ours) paste0("Error in ", one_line(call, 60), ": "), conditionMessage(condition))
}

run_statements <- function(statements, log, at_line) {
  for (number in seq_along(statements$expressions)) {
    line <- statements$lines[number]
    at_line(line)
    run_statement(as_main(statements$expressions[[number]]), line, log, prints = TRUE)
  }
}

# A file that is sourced is followed too. Its statements count as the line that sources it.
run_statement <- function(expr, line, log, prints) {
  first <- length(log$statements) + 1
  if (is_plain_source(expr)) {
    log$mark(register(log, NULL, line))
    for (each in sourced_statements(expr)) run_statement(each, line, log, prints = FALSE)
    return()
  }
  log$flow$first <- first
  code <- without_compiling(marked(expr, line, log))
  result <- withVisible(eval(code, globalenv()))
  # data.table keeps quiet after := only at R's own prompt.
  is_quiet <- changes_in_place(log$statements[[log$current]]$expr)
  if (prints && result$visible && !is_quiet) {
    # From the global environment, where the script may have defined a method.
    printer <- if (isS4(result$value)) quote(methods::show(x)) else quote(base::print(x))
    eval(printer, list(x = result$value), globalenv())
  }
  log$rest()
  without_compiling(take_stock(log, first))
}

# R would take longer to compile our functions than they take to run.
without_compiling <- function(expr) {
  level <- compiler::enableJIT(0)
  on.exit(compiler::enableJIT(level))
  expr
}

is_plain_source <- function(expr) {
  if (callee(expr) != "source" || !is.null(users_function("source"))) {
    return(FALSE)
  }
  call <- match.call(source, expr)
  given <- names(call)[-1]
  is_here <- is.null(call[["local"]]) || is.logical(call[["local"]])
  is_quiet <- is.null(call[["echo"]]) || isFALSE(call[["echo"]])
  "file" %in% given && all(given %in% c("file", "encoding", "local", "echo")) && is_here && is_quiet
}

sourced_statements <- function(expr) {
  given <- lapply(as.list(match.call(source, expr))[-1], eval, globalenv())
  if (!is.character(given$file)) {
    return(parse(given$file, keep.source = FALSE))
  }
  connection <- file(given$file, encoding = c(given$encoding, getOption("encoding"))[1])
  on.exit(close(connection))
  parse(text = readLines(connection, warn = FALSE), keep.source = FALSE)
}
