"""Which of a script's values are results. None is passed over, and nothing else is one."""

from pathlib import Path

import pytest

import harness
from tests.diffing import recorded, states

pytestmark = pytest.mark.live_r

START = """
d <- data.frame(x = c(1, 2, 4, 8, 9), y = c(1, 3, 2, 5, 7))
m <- mean(d$x)
p <- t.test(d$y)$p.value
"""

# Each has a result that no variable holds at the end. `rm` takes away what else it leaves.
RESULTS = [
    "a1 <- sd(d$x); a1 <- 0; cat(a1)",
    "a2 <- var(d$x); rm(a2)",
    "for (v in names(d)) { a7 <- sum(d[[v]]); rm(a7) }",
    "k <- 0; while (k < 2) { k <- k + 1; a9 <- k * m / 3 }; plot(a9)",
    "t1 <- system.time(for (v in names(d)) b1 <- IQR(d[[v]])); plot(b1)",
    "{ b3 <- m + 1; b3 <- m + 2 }; plot(b3)",
    "set <- function(v) { b4 <<- sd(v); NULL }; z <- set(d$x); z <- set(d$y); plot(b4, z)",
    "main <- function() { fit <- lm(y ~ x, d); summary(fit) }; invisible(main())",
    "run <- function() { s <- sd(d$x); invisible(NULL) }; run()",
    "go <- function(d) { r <- cor(d); nrow(d) }; plot(go(d))",
    "local({ r <- cor(d); NULL })",
    "invisible(lapply(d, function(v) t.test(v)))",
    "cat(round(m * 3))",
    'cat(sprintf("%.1f", m * 3))',
    "cat(100 * p)",
    'if (p < 0.05) cat("low") else cat("high")',
    'if (m > 1) "large" else "small"',
    "judge <- function(q) cat(q / 7); judge(p)",
    "say <- function(...) cat(...); say('value', p * 3)",
    "c2 <- m / 7; print(c2); c2 <- round(c2); plot(c2)",
    'write.csv(d[1:2, ] * 3, "first.csv")',
    'saveRDS(m / 2, "half.rds")',
    'capture.output(var(d$y), file = "var.txt")',
    "for (i in 1:2) printCoefmat(cbind(d$x, d$y / i))",
    "lapply(d, stats::median)",
    "magrittr::`%>%`(d$x * 5, print())",
    "stem(d$x)",
    "hist(d$y, plot = FALSE)",
    "echo <- function(v) print('in'); nchar(echo(m)) * m * 3",
    "hits <- 0; for (v in d$x) if (v > m) hits <- hits + 1; cat(hits)",
    "for (j in 1:9) if (j > m + 2) break; print(j)",
    'if (p < 0.5) flag <- "yes"; cat(flag)',
    "invisible(parallel::mclapply(1:2, function(i) { cat(m / i); NULL }, mc.cores = 2))",
    'sink("log.txt"); summary(d$y); sink()',
    "(shown <- m * 11); plot(shown)",
]

NO_RESULTS = """
e <- d[d$x > 1, ]; e <- e[order(e$y), ]; e$z <- e$x * 2; e$z[1] <- 0; e$spare <- NULL; plot(e)
alpha <- 0.05; alpha <- 0.05 / 2; cat("level", alpha)
slopes <- numeric(nrow(d)); slopes <- rep(0, nrow(d))
for (i in seq_len(nrow(d))) { fit <- lm(y ~ x, d[-i, ]); slopes[i] <- coef(fit)[2] }; hist(slopes)
total <- 0; for (b in 1:300) { drawn <- sample(d$x); total <- total + drawn[1] }; plot(total)
step <- 1; while (step > 0.1) { half <- step / 2; step <- half }
scaled <- function() part * 2; kept <- c()
for (v in d) { part <- sum(v); kept <- c(kept, scaled()) }; stopifnot(kept > 0)
all <- c(); add <- function(v) all <<- c(all, v); for (v in d) { u <- min(v); add(u) }; plot(all)
form <- y ~ poly(x, degree); for (i in 1:2) { degree <- i + 0; plot(AIC(lm(form, d))) }
began <- Sys.time(); took <- round(Sys.time() - began); cat("took", took); print(Sys.time())
auc <- function(v) { n <- length(v); ranks <- rank(v); sum(ranks) }; plot(auc(d$x))
setup <- function() { set.seed(1); options(digits = 4) }; setup()
draw <- function(d) { o <- order(d$x); plot(d$x[o], d$y[o]); hist(d$x) }; draw(d)
check <- function(d) { n <- nrow(d); stopifnot(n > 1); invisible(d) }; check(d)
section <- function(title) cat(strrep("=", 9), toupper(title), "\\n"); section("Results")
cat("Done\\n"); cat(rep("-", 9), sprintf("%-9s|", "x"), "\\n"); message("done"); print("Results")
verbose <- TRUE; if (verbose) cat("fitting\\n"); for (i in 1:4) if (i %% 2 == 0) cat("fold", i)
for (v in names(d)) cat(v)
if (!file.exists("none")) cat("no cache\\n"); if (anyNA(d)) stop("gaps"); stopifnot(p < 1)
if (!anyNA(d)) message("no gaps")
png("a.png"); hist(d$x); dev.off(); sessionInfo(); library(stats); R.version.string
chosen <- step(lm(y ~ x, d)); plot(fitted(chosen)); lattice::xyplot(y ~ x, d)
"""


def named_of(recording, python):
    """What is named besides R's values."""
    why = harness.diff(recording, python).summary["why_unpaired"]
    return {name: text for name, text in why.items() if text.startswith("Both sides")}


def test_each_result_without_a_partner_is_named_at_its_line():
    recording = recorded(Path(), START + "\n".join(RESULTS))
    result = harness.diff(recording, {"m": 4.8})
    assert states(result) == {"m <- mean(d$x)": "equal"} | dict.fromkeys(RESULTS, "not compared")
    lines = result.summary["r"]["lines"]
    marks = result.summary["r"]["marks"]
    assert {lines[k["line"] - 1] for k in marks if k["name"] in result.unpaired} == set(RESULTS)
    assert harness.diff(recording, {"m": 4.8}, ignore=result.unpaired).verdict == "agree"
    assert harness.diff(recording, {"m": 4.8}, only="m").verdict == "agree"
    assert "a1 (line 4, pass 1)" in result.unpaired
    assert "a1 (line 4, pass 1)" not in harness.diff(recording, {"m": 4.8}, ignore="a1").unpaired


def test_ordinary_code_has_no_results_of_its_own():
    result = harness.diff(recorded(Path(), START + NO_RESULTS), {"m": 4.8})
    assert (result.verdict, result.unpaired) == ("agree", [])
    said = " ".join(result.summary["r"]["not_compared"])
    assert "plot at line 5;" in said
    assert "message at line 27" in said


def test_a_function_that_r_never_calls_is_named_if_python_has_it_too():
    recording = recorded(
        Path(),
        """
        net.benefit <- function(x) x; only_rs <- function(x) x; listed <- \\(x) x
        cdf <- ecdf(1:4); line <- approxfun(1:2, 3:4); spline <- splinefun(1:3, c(1, 4, 9))
        plot(cdf); held <- list(listed); rm(held)
        redefined <- function() 1; one <- redefined(); redefined <- function() 2
        taken <- function(x) x; untaken <- function(x) -x
        outer <- function(x) if (x > 0) taken(x) else untaken(x); a <- outer(1)
        applied <- function(x) x; b <- sapply(1:2, applied)
        loss <- function(x) { for (i in 1:2) x <- x - 1; x^2 }; c <- optimize(loss, c(0, 5))$minimum
        forked <- function(x) x; d <- parallel::mclapply(1:2, forked, mc.cores = 2)
        stored <- function(x) x; control <- list(summary = stored); e <- control$summary(1)
        { at_once <- function() 1; f <- at_once() }
        used <- ecdf(1:4); g <- c(used(2), knots(used)[4], quantile(used, 1))
        cube <- function(x) x^3; h <- eval(D(body(cube), "x"), list(x = 2)) + cube(0)
        """,
    )
    uncalled = ["net.benefit", "listed", "cdf", "line", "spline", "redefined", "untaken"]
    called = ["taken", "outer", "applied", "loss", "forked", "stored", "at_once", "used", "cube"]
    python = dict.fromkeys(["netBenefit", *uncalled[1:], *called], lambda x: x)
    python |= {"one": 1, "a": 1, "b": [1, 2], "g": [0.5, 4, 4], "h": 12}
    assert list(named_of(recording, python)) == uncalled
    ignore = [*uncalled, "c", "d", "control", "e", "f", "g"]
    assert harness.diff(recording, python, ignore=ignore).verdict == "agree"
