# The user's profiles, in an R that started without them. They are for the user's code alone.

# What the user's code has changed of the session: R's options, and the working folder.
users <- new.env()
users$options <- list()

# The value of the user's code. Its changes are undone after it, and are there again the next time.
as_user <- function(code) {
  our_options <- options()
  our_folder <- getwd()
  on.exit({
    now <- setNames(options()[names(our_options)], names(our_options))
    changed <- !mapply(identical, now, our_options)
    users$options <- now[changed]
    options(our_options[changed])
    users$folder <- if (!identical(getwd(), our_folder)) setwd(our_folder)
  })
  options(users$options)
  if (!is.null(users$folder)) setwd(users$folder)
  code
}

# What Rscript does before a script. Call it with no handlers set, since a profile may set its own.
run_profiles <- function() {
  # The places where R looks are watched too, so that a recording can tell when a profile is added.
  watch_files()
  attached <- search()
  run <- function(variable, usual) {
    named <- Sys.getenv(variable, NA)
    file <- Find(file.exists, if (is.na(named)) usual else named)
    if (!is.null(file)) source(file)
  }
  as_user({
    run("R_PROFILE", file.path(R.home("etc"), "Rprofile.site"))
    run("R_PROFILE_USER", c(".Rprofile", "~/.Rprofile"))
    get0(".First", globalenv(), "function", FALSE, function() NULL)()
    put_usual_packages_first(attached)
    .First.sys()
  })
}

# Rscript attaches stats and its like after the profile, so theirs are the names that a script sees.
put_usual_packages_first <- function(attached) {
  added <- unlist(lapply(setdiff(search(), attached), ls))
  for (package in rev(setdiff(grep("^package:", attached, value = TRUE),
                              c("package:methods", "package:base")))) {
    masked <- intersect(added, ls(package))
    if (length(masked)) {
      attach(mget(masked, as.environment(package)), name = "usual", warn.conflicts = FALSE) # nolint
    }
  }
}
