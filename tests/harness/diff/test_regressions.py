"""A regression is more than its coefficients, and one that iterates is judged in its own units."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression

import harness
import python_impl as ours
from tests.diffing import cause, entry, recorded
from tests.running import EXAMPLES, ROOT

PBC = EXAMPLES / "data" / "pbc.csv"
SCRIPT = f"""
library(survival)
d <- read.csv("{PBC}")
d$dead <- as.integer(d$status == 2)
linear <- lm(albumin ~ age + sex, d)
weighted <- lm(albumin ~ age, d, weights = stage)
logistic <- glm(dead ~ age + bili, binomial, d)
probit <- glm(dead ~ age + bili, binomial("probit"), d)
quasi <- glm(time ~ age, quasipoisson, d)
gamma <- glm(bili ~ age + albumin + protime, Gamma("log"), d)
negbin <- MASS::glm.nb(time ~ age, d)
cox <- coxph(Surv(time, dead) ~ age + albumin, d)
clustered <- coxph(Surv(time, dead) ~ age + cluster(id %/% 4), d, ties = "breslow")
curve <- pROC::roc(d$dead, d$bili, ci = TRUE, quiet = TRUE)
errors <- sqrt(diag(vcov(logistic)))
halved <- errors / 2
p <- coef(summary(probit))[, 4]
aic <- AIC(glm(time ~ age, poisson, d))
odds <- exp(coef(glm(dead ~ I(age * 365), binomial, d))[[2]])
tails <- summary(glm(time ~ sex, poisson, d))$coefficients[, 4]
tools <- list(n = 1, f = function(x) x)
mean_age <- mean(d$age)
scored <- d["age"]
scored$risk <- fitted(probit)
"""
D = pd.read_csv(PBC).assign(dead=lambda d: (d["status"] == 2) * 1)
FAMILIES = sm.families
pytestmark = [pytest.mark.live_r, pytest.mark.filterwarnings("ignore")]


@pytest.fixture(scope="module")
def recording(r, tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("regressions"), SCRIPT)


def glm(formula, family, **options):
    return smf.glm(formula, D, family=family).fit(**options)


def logistic(formula="dead ~ age + bili", **options):
    return smf.logit(formula, D).fit(disp=0, **options)


def probit():
    return glm("dead ~ age + bili", FAMILIES.Binomial(FAMILIES.links.Probit()))


def cox(formula, ties="breslow", **options):
    return smf.phreg(formula, D, status=D["dead"], ties=ties).fit(**options)


def negbin():
    return smf.negativebinomial("time ~ age", D).fit([8, 0, 0.4], "newton", disp=0)


def with_theta(alpha):
    return glm("time ~ age", FAMILIES.NegativeBinomial(alpha=alpha))


# R's name, a port, and the part that differs first.
PORTS = [
    ("linear", lambda: smf.ols("albumin ~ age + sex", D).fit(), None),
    ("linear", lambda: smf.ols("albumin ~ age + sex", D).fit("pinv", "HC3"), "$std.error"),
    ("linear", lambda: smf.ols("albumin ~ age + sex", pd.concat([D, D])).fit(), "$std.error"),
    ("weighted", lambda: smf.wls("albumin ~ age", D, weights=D["stage"]).fit(), None),
    ("weighted", lambda: smf.glm("albumin ~ age", D, var_weights=D["stage"]).fit(), None),
    ("weighted", lambda: smf.glm("albumin ~ age", D, freq_weights=D["stage"]).fit(), "$std.error"),
    ("weighted", lambda: smf.wls("albumin ~ age", D, weights=D["stage"] / 2).fit(), "$dispersion"),
    ("logistic", logistic, None),
    ("logistic", lambda: glm("dead ~ age + bili", FAMILIES.Binomial()), None),
    ("logistic", lambda: logistic(cov_type="HC0"), "$std.error"),
    ("logistic", lambda: logistic(maxiter=3), "$coefficients"),
    (
        "logistic",
        lambda: LogisticRegression(C=100, solver="newton-cholesky", tol=1e-12).fit(
            D[["age", "bili"]], D["dead"]
        ),
        "$coefficients",
    ),
    ("probit", probit, None),
    ("quasi", lambda: glm("time ~ age", FAMILIES.Poisson(), scale="X2"), None),
    ("quasi", lambda: glm("time ~ age", FAMILIES.Poisson()), "$std.error"),
    (
        "gamma",
        lambda: glm("bili ~ age + albumin + protime", FAMILIES.Gamma(FAMILIES.links.Log())),
        None,
    ),
    ("negbin", lambda: with_theta(negbin().params["alpha"]), None),
    ("negbin", negbin, "$std.error"),
    ("negbin", lambda: with_theta(1), "$coefficients"),
    ("cox", lambda: cox("time ~ age + albumin", "efron"), None),
    ("cox", lambda: cox("time ~ age + albumin"), "$coefficients"),
    ("clustered", lambda: cox("time ~ age", groups=D["id"] // 4), None),
    ("clustered", lambda: cox("time ~ age"), "$std.error"),
    ("curve", lambda: ours.roc(D["dead"], D["bili"], ci=True), None),
    ("curve", lambda: ours.roc(D["dead"], D["bili"], ci=True, conf_level=0.9), "$ci"),
]


@pytest.mark.parametrize(("name", "port", "part"), PORTS)
def test_the_part_that_differs(recording, name, port, part):
    result = harness.diff(recording, {name: port()}, only=name)
    difference = entry(result, name)["difference"]
    assert (difference and difference["part"]) == part, repr(result)
    assert result.verdict == ("disagree" if part else "agree")


def test_says_where_the_rule_for_iterated_fits_was_used(recording):
    fits = {"linear": smf.ols("albumin ~ age + sex", D).fit(), "logistic": logistic()}
    result = harness.diff(recording, fits, only=list(fits))
    assert [each["iterated"] for each in result.summary["values"]] == [[], ["logistic"]]
    assert re.search(r"fits by iteration, .* standard error .*: logistic\.", repr(result))
    for option in ({"rule": "logistic=relative:1e-9"}, {"tolerance": 1e-9}):
        assert harness.diff(recording, fits, only="logistic", **option).verdict == "disagree"


def test_a_coefficient_is_judged_in_standard_errors(recording):
    exact = logistic()
    fit = LogisticRegression().fit(D[["age", "bili"]], D["dead"])
    for errors, verdict in ((0.9e-4, "agree"), (1.1e-4, "disagree")):
        fit.intercept_, fit.coef_ = np.split(np.array(exact.params + errors * exact.bse), [1])
        result = harness.diff(recording, {"logistic": fit}, only="logistic")
        assert result.verdict == verdict
    assert entry(result)["only_in_r"][:2] == ["std.error", "rows"]
    assert "only R's logistic has them: std.error, rows" in repr(result)


def test_the_other_class_shows_through_the_solvers_noise(recording):
    fit = glm("I(1 - dead) ~ age + bili", FAMILIES.Binomial(FAMILIES.links.Probit()))
    assert cause(harness.diff(recording, {"probit": fit}, only="probit")) == "the other class"


def test_an_interval_that_only_r_has_is_not_passed_over(recording):
    result = harness.diff(recording, {"curve": ours.roc(D["dead"], D["bili"])}, only="curve")
    assert (result.verdict, result.unpaired) == ("inconclusive", ["curve$ci"])


def test_what_comes_from_such_a_fit_is_judged_as_loosely_and_nothing_else(recording):
    def verdict(name, value, fit=None):
        values = {"logistic": fit or logistic(), name: value}
        return harness.diff(recording, values, only=list(values)).verdict

    errors = logistic().bse
    scored = D[["age"]].assign(risk=probit().predict())
    aic = glm("time ~ age", FAMILIES.Poisson()).aic
    slope = logistic("dead ~ I(age * 365)").params.iloc[1]
    tails = glm("time ~ sex", FAMILIES.Poisson()).pvalues
    for name, right, wrong in [
        ("errors", errors, errors * 1.001),
        ("halved", errors / 2, errors / 2.002),
        ("p", probit().pvalues, probit().pvalues / [1, 1, 2]),
        ("odds", np.exp(slope), np.exp(slope * 1.1)),
        ("tails", tails, tails * 2),
        ("aic", aic, aic + 2),
        ("mean_age", D["age"].mean(), D["age"].mean() * (1 + 1e-6)),
        ("scored", scored, scored.assign(age=D["age"] * (1 + 1e-6))),
    ]:
        assert (verdict(name, right), verdict(name, wrong)) == ("agree", "disagree"), name
    assert verdict("errors", errors, ours.Glm().fit(D[["age", "bili"]], D["dead"])) == "disagree"


def test_other_tests_of_the_coefficients_and_functions_in_a_list_are_named(recording):
    fit = glm("albumin ~ age + sex", FAMILIES.Gaussian())
    found = entry(harness.diff(recording, {"linear": fit}, only="linear"), "linear")
    assert (found["only_in_r"], found["only_in_python"][0]) == (["t.tests"], "z.tests")
    assert harness.diff(recording, {"tools": {"n": 1, "f": abs}}, only="tools").unpaired == [
        "tools$f"
    ]


def test_lifelines(recording):
    fitter = pytest.importorskip("lifelines").CoxPHFitter
    rows = D[["time", "dead", "age", "albumin"]]
    for robust, verdict in ((False, "agree"), (True, "disagree")):
        fit = fitter().fit(rows, "time", "dead", robust=robust)
        assert harness.diff(recording, {"cox": fit}, only="cox").verdict == verdict


def test_a_recording_with_only_the_coefficients_says_so():
    table = pd.DataFrame({"dose": np.arange(1, 5) / 2, "y": [1, 3, 5, 7]})
    stored = ROOT / "tests/harness/stored/diff-format-1/recording.zip"
    result = harness.diff(stored, {"fit": smf.ols("y ~ dose", table).fit()}, only="fit")
    assert (result.verdict, result.unpaired) == ("inconclusive", ["fit$std.error"])
