"""Tests, summaries, curves and clusterings as each language prints them, on R's own data sets."""

import pytest

import harness
from tests.diffing import side_by_side, states, written

pytestmark = pytest.mark.live_r

R_START = """
library(survival)
cars <- mtcars; b <- MASS::birthwt; lu <- lung; us <- USArrests
stopifnot(lengths(list(cars, b, lu, us)) > 0)
"""
EXPORT = 'for (k in c("cars", "b", "lu", "us")) write.csv(get(k), paste0(k, ".csv"), row.names = F)'

PYTHON_START = """
import numpy as np, pandas as pd, statsmodels.api as sm, statsmodels.formula.api as smf
from scipy import stats
m, w, n, u = (pd.read_csv(f"../{name}.csv") for name in ("cars", "b", "lu", "us"))
auto, hand = m.mpg[m.am == 0], m.mpg[m.am == 1]
"""

TESTS = [
    (
        "t.test(mpg ~ am, cars)",
        "print(stats.ttest_ind(auto, hand, equal_var=False))",
        "print(stats.ttest_ind(auto, hand))",
        "Welch against Student",
    ),
    (
        "t.test(b$bwt, mu = 3000, alternative = 'less')",
        "t, p = stats.ttest_1samp(w.bwt, 3000); print(f't = {t:.2f}, p = {p / 2:.3f}')",
        "t, p = stats.ttest_1samp(w.bwt, 3000); print(f't = {t:.2f}, p = {p:.3f}')",
        "one side against two",
    ),
    (
        "chisq.test(table(b$low, b$smoke))",
        "print(stats.chi2_contingency(pd.crosstab(w.low, w.smoke))[:2])",
        "print(stats.chi2_contingency(pd.crosstab(w.low, w.smoke), correction=False)[:2])",
        "a continuity correction",
    ),
    (
        "wilcox.test(us$Murder[1:7], us$Rape[8:13])",
        "print(stats.mannwhitneyu(u.Murder[:7], u.Rape[7:13]))",
        "print(stats.mannwhitneyu(u.Murder[:7], u.Rape[7:13], method='asymptotic'))",
        "exact against approximate",
    ),
    (
        "fisher.test(table(b$low, b$ht))",
        "print(stats.fisher_exact(pd.crosstab(w.low, w.ht)))",
        "print(stats.fisher_exact(pd.crosstab(w.low, w.ht), alternative='less'))",
        "one side against two",
    ),
    (
        "cor.test(cars$wt, cars$qsec)",
        "print(stats.pearsonr(m.wt, m.qsec))",
        "print(stats.pearsonr(-m.wt, m.qsec))",
        None,
    ),
    (
        "fisher.test(table(b$low, b$ui))",
        "print(stats.fisher_exact(pd.crosstab(w.low, w.ui)))",
        "print(stats.fisher_exact(pd.crosstab(w.low, 1 - w.ui)))",
        None,
    ),
    ("binom.test(7, 20)", "print(stats.binomtest(7, 20))", "print(stats.binomtest(7, 21))", None),
    (
        "kruskal.test(bwt ~ race, b)",
        "print(stats.kruskal(*(k for _, k in w.groupby('race').bwt)))",
        "print(stats.kruskal(*(k for _, k in w.groupby('race').lwt)))",
        None,
    ),
    (
        "quantile(b$bwt, c(0.1, 0.9))",
        "print(np.quantile(w.bwt, [0.1, 0.9]))",
        "print(np.quantile(w.bwt, [0.1, 0.9], method='weibull'))",
        "the type of a quantile",
    ),
    (
        "mean(lu$age)",
        "print(n.age.mean())",
        "print(n.dropna().age.mean())",
        "rows dropped for missing values",
    ),
]
FITS = [
    (
        "summary(lm(mpg ~ wt + hp, cars))",
        "print(smf.ols('mpg ~ wt + hp', m).fit().summary())",
        "print(smf.ols('mpg ~ wt + hp', m).fit(cov_type='HC1').summary())",
        "robust errors",
    ),
    (
        "confint(lm(bwt ~ lwt, b))",
        "print(smf.ols('bwt ~ lwt', w).fit().conf_int())",
        "print(smf.ols('bwt ~ lwt', w).fit().conf_int(0.1))",
        None,
    ),
    (
        "anova(lm(mpg ~ qsec + disp, cars))",
        "print(sm.stats.anova_lm(smf.ols('mpg ~ qsec + disp', m).fit()))",
        "print(sm.stats.anova_lm(smf.ols('mpg ~ qsec + disp', m).fit(), typ=2))",
        "the type of a sum of squares",
    ),
    (
        "summary(aov(bwt ~ age + factor(race), b))",
        "w['a'], w['c'] = w.race == 2, w.race == 3; both = w[['a', 'c']].astype(float).values; "
        "print(sm.stats.anova_lm(smf.ols('bwt ~ age + both', w).fit()))",
        "print(sm.stats.anova_lm(smf.ols('bwt ~ age + C(race)', w).fit()))",
        "the order of the terms",
    ),
    (
        "broom::tidy(glm(low ~ age + smoke, binomial, b))",
        "print(smf.logit('low ~ age + smoke', w).fit().summary2().tables[1])",
        "print(smf.probit('low ~ age + smoke', w).fit().summary2().tables[1])",
        None,
    ),
    (
        "coef(glm(low ~ ht + ui, binomial, b))",
        "print(smf.logit('low ~ ht + ui', w).fit().params)",
        "from sklearn.linear_model import LogisticRegression; "
        "k = LogisticRegression().fit(w[['ht', 'ui']], w.low); print([*k.intercept_, *k.coef_[0]])",
        "scikit-learn's default penalty",
    ),
    (
        "lmtest::coeftest(lm(Murder ~ Assault, us))",
        "print(smf.ols('Murder ~ Assault', u).fit().summary())",
        "print(smf.ols('Murder ~ Assault', u[1:]).fit().summary())",
        None,
    ),
]
SURVIVAL = [
    (
        "summary(coxph(Surv(time, status) ~ age + sex, lu))",
        "print(smf.phreg('time ~ age + sex', n, n.status - 1, ties='efron').fit().summary())",
        "print(smf.phreg('time ~ age + sex', n, status=n.status - 1).fit().summary())",
        "Efron against Breslow",
    ),
    (
        "survfit(Surv(time, status) ~ 1, lu)",
        "import lifelines as ll; print(ll.KaplanMeierFitter().fit(n.time, n.status == 2))",
        "import lifelines as ll; print(ll.KaplanMeierFitter().fit(n.time))",
        None,
    ),
    (
        "survfit(Surv(time, status) ~ sex, lu)",
        "for _, g in n.groupby('sex'): print(sm.SurvfuncRight(g.time, g.status - 1).summary())",
        "for _, g in n[1:].groupby('sex'): print(sm.SurvfuncRight(g.time, g.status - 1).summary())",
        None,
    ),
    (
        "survfit(Surv(age, status) ~ 1, lu)",
        "from sksurv.nonparametric import *; x, y = kaplan_meier_estimator(n.status == 2, n.age)",
        "from sksurv.nonparametric import *; x, y = kaplan_meier_estimator(n.sex == 2, n.age)",
        None,
    ),
    (
        "survdiff(Surv(time, status) ~ sex, lu)",
        "ll.statistics.multivariate_logrank_test(n.time, n.sex, n.status - 1).print_summary()",
        "ll.statistics.multivariate_logrank_test(n.time, n.sex).print_summary()",
        None,
    ),
    (
        "prcomp(us)",
        "from sklearn.decomposition import PCA; pca = PCA(2).fit(u)",
        "from sklearn.decomposition import PCA; pca = PCA(2).fit(u / u.std())",
        None,
    ),
    (
        "kmeans(us, us[c(3, 1, 8), ], algorithm = 'Lloyd')",
        "from sklearn.cluster import KMeans; km = KMeans(3, init=u.iloc[[7, 2, 0]], tol=0).fit(u)",
        "from sklearn.cluster import KMeans; km = KMeans(2, init=u.iloc[[7, 2]]).fit(u)",
        None,
    ),
    (
        "hclust(dist(us), 'average')",
        "from scipy.cluster.hierarchy import linkage; tree = linkage(u, 'average')",
        "from scipy.cluster.hierarchy import linkage; tree = linkage(u, 'complete')",
        None,
    ),
]
TABLES = [
    ("summary(b$bwt)", "print(w.bwt.describe())", "print(w.bwt[1:].describe())", None),
    ("summary(us)", "print(u.describe())", "print(u[1:].describe())", None),
    ("table(b$ftv)", "print(w.ftv.value_counts())", "print((w.ftv + 1).value_counts())", None),
    (
        "table(cars$cyl, cars$am)",
        "print(pd.crosstab(m.cyl, m.am, margins=True))",
        "print(pd.crosstab(m.cyl, 1 - m.am, margins=True))",
        None,
    ),
    (
        "table(cut(b$age, c(0, 20, 30, 50)))",
        "print(pd.cut(w.age, [0, 20, 30, 50]).value_counts())",
        "print(pd.cut(w.age, [0, 21, 30, 50]).value_counts())",
        None,
    ),
    (
        "b |> dplyr::group_by(race, smoke) |> dplyr::summarise(avg = mean(lwt), s = sd(lwt))",
        "print(w.groupby(['race', 'smoke']).lwt.agg(['mean', 'std']))",
        "print(w.groupby(['race', 'smoke']).lwt.agg(['median', 'std']))",
        None,
    ),
    (
        "data.table::as.data.table(cars)[, .(top = mean(disp)), by = gear]",
        "import polars as pl; print(pl.from_pandas(m).group_by('gear').agg(pl.mean('disp')))",
        "import polars as pl; print(pl.from_pandas(m).group_by('gear').agg(pl.median('disp')))",
        None,
    ),
]


@pytest.fixture(scope="module")
def tables(r, tmp_path_factory):

    folder = tmp_path_factory.mktemp("tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        harness.diff(written("export.R", R_START + EXPORT), {})
    return folder


@pytest.mark.parametrize("rows", [TESTS, FITS, SURVIVAL, TABLES], ids=lambda rows: rows[0][0])
def test_each_pairs_with_its_counterpart_and_each_mistake_is_found(rows, tables):
    starts = R_START, PYTHON_START.replace("..", str(tables))
    right = side_by_side(rows, *starts)
    assert states(right) == {row[0]: "equal" for row in rows}
    assert right.verdict == "agree"
    wrong = side_by_side(rows, *starts, wrong=True)
    marked = states(wrong)
    assert {row[0]: marked[row[0]] for row in rows} == {row[0]: "different" for row in rows}
    lines = wrong.summary["r"]["lines"]
    causes = {
        lines[each["r_line"] - 1]: (each["difference"]["cause"] or {}).get("name")
        for each in wrong.summary["values"]
        if each["difference"]
    }
    named = [row for row in rows if row[3]]
    assert {row[0]: causes[row[0]] for row in named} == {row[0]: row[3] for row in named}
