"""Every result of a script is compared or named, and ordinary code has nothing to name."""

import textwrap
from pathlib import Path

import pytest

import harness
from tests.diffing import recorded, written

pytestmark = pytest.mark.live_r

START = """
d <- data.frame(x = c(1, 2, 4, 8, 9), y = c(1, 3, 2, 5, 7))
m <- mean(d$x)
p <- t.test(d$y)$p.value
"""

# Each piece of code, and what is named of it.
NAMED = {
    "a1 <- sd(d$x); a1 <- sd(d$y)": "a1 <- sd(d$x)",
    "a2 <- var(d$x); rm(a2)": "a2 <- var(d$x)",
    "f1 <- lm(y ~ x, d); a3 <- coef(f1); f1 <- lm(x ~ y, d); a3 <- -coef(f1)": "a3 <- coef(f1)",
    "f2 <- lm(y ~ x + 0, d); f2 <- update(f2, . ~ 1)": "f2 <- lm(y ~ x + 0, d)",
    "for (v in names(d)) a4 <- max(d[[v]])": "a4 <- max(d[[v]])",
    "for (v in names(d)) { a5 <- min(d[[v]]); if (v == 'y') a6 <- a5 }": "a5 <- min(d[[v]])",
    "for (v in names(d)) { a7 <- sum(d[[v]]); rm(a7) }": "a7 <- sum(d[[v]])",
    "for (v in names(d)) { a8 <- mad(d[[v]]); plot(a8); stopifnot(a8 > 0) }": "a8 <- mad(d[[v]])",
    "k <- 0; while (k < 2) { k <- k + 1; a9 <- k * m }": "a9 <- k * m",
    "t1 <- system.time(for (v in names(d)) b1 <- IQR(d[[v]]))": "b1 <- IQR(d[[v]])",
    "b2 <- list(); b2$a <- sd(d$x); b2$b <- 1; b2[['a']] <- sd(d$y)": "b2$a <- sd(d$x)",
    "{ b3 <- m + 1; b3 <- m + 2 }": "b3 <- m + 1",
    "set <- function(v) b4 <<- sd(v); set(d$x); set(d$y)": "set(d$x)",
    "invisible(sapply(d, function(v) b5 <<- sd(v)))": (
        "invisible(sapply(d, function(v) b5 <<- sd(v)))"
    ),
    "g1 <- function(s) s; for (v in d) { s <- prod(v); b6 <- g1(1) + b2$b }; rm(b6)": (
        "s <- prod(v)",
        "b6 <- g1(1) + b2$b",
    ),
    "main <- function() { fit <- lm(y ~ x, d); summary(fit) }; invisible(main())": (
        "invisible(main())"
    ),
    "run <- function() { s <- sd(d$x); invisible(NULL) }; done <- run()": "done <- run()",
    "go <- function(d) { r <- cor(d); nrow(d) }; rows <- go(d)": "rows <- go(d)",
    "local({ r <- cor(d) })": "local({ r <- cor(d) })",
    "c1 <- local({ for (v in d) s <- sd(v); s })": "c1 <- local({ for (v in d) s <- sd(v) s })",
    "(function() { r <- cov(d) })()": "(function() { r <- cov(d) })()",
    "invisible(lapply(d, function(v) t.test(v)))": "invisible(lapply(d, function(v) t.test(v)))",
    "cat(round(m))": "cat(round(m))",
    'cat(sprintf("%.1f", m))': 'cat(sprintf("%.1f", m))',
    "print(m, digits = 1)": "print(m, digits = 1)",
    "print(as.integer(m))": "print(as.integer(m))",
    "cat(100 * p)": "cat(100 * p)",
    'if (p < 0.05) cat("a") else cat("b")': 'if (p < 0.05) cat("a") else cat("b")',
    'if (p > 0.9) print("never")': 'if (p > 0.9) print("never")',
    'if (m > 1) "large" else "small"': 'if (m > 1) "large" else "small"',
    "for (v in names(d)) { if (max(d[[v]]) > 8) next; cat(v) }": "if (max(d[[v]]) > 8) next",
    'for (q in d$y) if (q > 6) cat("*")': 'if (q > 6) cat("*")',
    'switch(sign(m), cat("up"))': 'switch(sign(m), cat("up"))',
    'judge <- function(q) if (q > 0.9) cat("yes"); judge(p)': "judge(p)",
    "c2 <- m / 7; print(c2); c2 <- round(c2)": "print(c2)",
    'write.csv(d[1:2, ], "first.csv")': 'write.csv(d[1:2, ], "first.csv")',
    'do.call(saveRDS, list(m / 2, "half.rds"))': 'do.call(saveRDS, list(m/2, "half.rds"))',
}

ORDINARY = """
e <- d[d$x > 1, ]; e <- e[order(e$y), ]; e$z <- e$x * 2; e$z[1] <- 0; e$z <- e$z / 2
e$spare <- e$x + 1; e$w <- e$spare^2; e$spare <- NULL; names(e)[1] <- "dose"
alpha <- 0.05; alpha <- 0.05 / 2; grid <- seq(0, 1, 0.5); grid <- 1:3
slopes <- numeric(nrow(d)); slopes <- matrix(NA, nrow(d), 1); slopes <- rep(0, nrow(d))
for (i in seq_len(nrow(d))) { fit <- lm(y ~ x, d[-i, ]); slopes[i] <- coef(fit)[2] }
for (i in 1:2) { slopes[i] <- -slopes[i]; cat(i, slopes[i]); constant <- sum(d$x) }
total <- 0; for (b in 1:3) { drawn <- sample(d$x); total <- total + drawn[1] }
best <- -Inf; for (v in names(d)) { s <- sd(d[[v]]); top <- max(d[[v]])
  if (s < best || best < 0) { best <- s; high <- top } }
old <- 1; repeat { new <- (old + m / old) / 2; gap <- abs(new - old)
  if (gap < 1e-9) break; old <- new }
step <- 1; while (step > 0.1) { half <- step / 2; step <- half }
rows <- list(); for (v in names(d)) { r <- range(d[[v]]); rows[[v]] <- data.frame(v, low = r[1]) }
tmp <- d$x - m; centred <- tmp; tmp <- d$y - 1; shifted <- tmp; rm(tmp)
scaled <- function() part * 2; kept <- c()
for (v in d) { part <- sum(v); kept <- c(kept, scaled()) }
all <- c(); add <- function(v) all <<- c(all, v); for (v in d) { u <- min(v); add(u) }
for (v in names(d)) { u <- max(d[[v]]); assign(paste0("top_", v), u) }
form <- y ~ poly(x, degree); aic <- c()
for (i in 1:2) { degree <- i + 0; aic[i] <- AIC(lm(form, d)) }
form <- as.formula("y ~ x"); form <- as.formula("x ~ y")
began <- Sys.time(); began <- Sys.time(); rm(began)
auc <- function(v) { n <- length(v); ranks <- rank(v); sum(ranks) }; area <- auc(d$x)
setup <- function() { set.seed(1); options(digits = 4) }; setup()
print(m, digits = 12); print(format(m, big.mark = ","))
draw <- function(d) { o <- order(d$x); plot(d$x[o], d$y[o]); abline(lm(y ~ x, d)) }; draw(d)
check <- function(d) { n <- nrow(d); stopifnot(n > 1); invisible(d) }; check(d)
main <- function() { fit <- lm(y ~ x, d); slope <<- coef(fit)[2] }; main()
both <- local({ out <- c(); for (v in d) { s <- sd(v); out <- c(out, s) }; out })
section <- function(title) cat(strrep("=", 9), toupper(title), "\\n"); section("Results")
cat("Done\\n"); cat(rep("-", 9), sprintf("%-9s|", "x"), "\\n"); message("done"); print("Results")
verbose <- TRUE; if (verbose) cat("fitting\\n"); for (i in 1:4) if (i %% 2 == 0) cat(".")
if (!file.exists("none")) cat("no cache\\n"); if (anyNA(d)) stop("gaps"); stopifnot(p < 1)
if (anyNA(d)) message("dropping gaps")
print(m); m; cat("mean", m, "of", nrow(d), sprintf("%d %s", nrow(d), alpha))
print(fit); fit; head(d)
write.csv(e, "e.csv"); saveRDS(list(m = m), "m.rds"); png("a.png"); hist(d$x); dev.off()
"""


def named_of(recording, python):
    """What is named besides R's variables, which nobody gives a partner here."""
    why = harness.diff(recording, python).summary["why_unpaired"]
    return {name: text for name, text in why.items() if not text.startswith("Python has no value")}


def test_what_is_overwritten_unkept_or_only_shown_is_named_with_its_line():
    recording = recorded(Path(), START + "\n".join(NAMED))
    lines = {
        name: line
        for line, names in enumerate(NAMED.values(), 4)
        for name in ([names] if isinstance(names, str) else names)
    }
    named = named_of(recording, {"m": 4.8})
    assert set(named) == set(lines)
    assert [name for name, why in named.items() if f"line {lines[name]}" not in why] == []
    unpaired = harness.diff(recording, {"m": 4.8}).unpaired
    assert harness.diff(recording, {"m": 4.8}, ignore=unpaired).verdict == "agree"
    assert harness.diff(recording, {"m": 4.8}, only="m").verdict == "agree"
    assert "a1 <- sd(d$x)" not in harness.diff(recording, {"m": 4.8}, ignore="a1").unpaired


def test_ordinary_code_has_nothing_to_name():
    functions = dict.fromkeys(["auc", "setup", "draw", "check", "main", "section", "add"], len)
    assert named_of(recorded(Path(), START + ORDINARY), {"m": 4.8} | functions) == {}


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


def test_an_equal_variable_does_not_stand_for_something_else_that_python_shows():
    shown = {
        "print(a)": ("print(1 - a)", "print(f'a is {a:.3f}', round(a, 2))"),
        "print(b)": ("other = b * 2; print(other)", "print(b, b * 2)"),
        "print(c[2])": ("print(c[2])", "print(c[1])"),
        "print(d)": ("show(d + 1)", "show(d)"),
        'saveRDS(e, "e")': ("np.save('e', np.round(e))", "np.save('e', e)"),
        'saveRDS(f, "f")': ("np.savetxt('f', [f], fmt='%d')", "pd.Series([f]).to_csv('f')"),
        'saveRDS(g, "g")': ("np.save('g', a)", "open('g', 'w').write(str(g))"),
    }
    recording = recorded(
        Path(), "a <- b <- d <- e <- f <- g <- 1 / 4\nc <- 1:3 / 2\n" + "\n".join(shown)
    )
    start = """
        import numpy as np, pandas as pd
        a = b = d = e = f = g = 0.25
        c = [0.5, 1, 1.5]
        def show(value): print("value:", value)
        """
    for side, unpaired in enumerate((list(shown), [])):
        calls = "\n".join(each[side] for each in shown.values())
        result = harness.diff(recording, written("a.py", textwrap.dedent(start) + calls))
        assert result.unpaired == unpaired
    assert result.verdict == "agree"
