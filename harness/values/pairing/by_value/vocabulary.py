"""What the names of columns and parts mean, and the words of a value's code."""

import re
from functools import lru_cache

from harness.values.terms import term
from harness.values.workspace import Variable

P_VALUE = "p.value"
STATISTIC = "statistic"
ESTIMATE = "estimate"
INTERVAL = "conf.int"

# Each pattern is for a name in lower case, without spaces, points, dashes and underscores.
_MEANINGS = {
    P_VALUE: r"p|pv|pval(ue)?s?|pr\(.*|p>.*|punc|padj|adjpvalue",
    STATISTIC: r"[tzf]|[tzf](values?|ratio|stat|statistic|score)|(test)?stat(istic)?|approxf"
    r"|(lr)?chi(sq|2|square)(stat|statistic)?",
    ESTIMATE: r"estimate|coef|coefs|coefficients?|params",
    "std.error": r"st(andar)?derr(or)?|b?se|se\(coef\)",
    "df": r"df|dof|parameter|degrees?offreedom",
    "sumsq": r"sumsq|ss",
    "meansq": r"meansq|ms",
    "conf.low": r"conflow|25ci|\[0025|lo|low|lower(cl|ci|95%?|bound|limit)?|lwr|lcl"
    r"|(mean|obs)?cilow(er)?",
    "conf.high": r"confhigh|0975\]|hi|high|upper(cl|ci|95%?|bound|limit)?|upr|ucl"
    r"|(mean|obs)?ci(high|upper)",
    INTERVAL: r"(95%)?(confint|ci|confidenceinterval)(95%?)?",
    "n": r"n|count|freq|size",
    "mean": r"mean|avg|average",
    "sd": r"sd|std|stdev",
    "var": r"var|variance",
    "min": r"min|minimum|0%",
    "q1": r"1stqu|25%|q1",
    "median": r"median|50%",
    "q3": r"3rdqu|75%|q3",
    "max": r"max|maximum|100%",
    "total": r"all|sum|total",
    "residual": r"residuals?|error|within",
    "deviance": r"(residual)?deviance",
    "logLik": r"loglik(elihood)?|llf",
    "r.squared": r"rsquared|r2|rsq",
}
_SYNONYMS = {
    **{"cor": "corr", "correlation": "corr", "lm": "ols", "logit": "glm", "aov": "anova"},
    **{"wilcox": "wilcoxon", "mannwhitneyu": "wilcoxon", "table": "crosstab", "pred": "predict"},
    **{"pearsonr": "pearson", "spearmanr": "spearman", "kendalltau": "kendall", "nrow": "n"},
    **{"len": "n", "length": "n", "dim": "shape", "percentile": "quantile", "conf": INTERVAL},
    **{"summary": "describe", "tapply": "groupby", "aggregate": "groupby", "group": "groupby"},
}
_FILLERS = {"is", "are", "was", "the"}
_IDLE = {"c", "np", "pd", "stats", "sm", "smf", "print", "cat", "round", "the", "of", "is", "data"}
_IDLE |= {"d", "df", "as", "numeric", "float", "values", "iloc", "loc", "result", "results", "res"}


@lru_cache(maxsize=10_000)
def meaning(name: str) -> str:
    """Empty for a name that is not among the usual ones."""
    if re.fullmatch(r"2\.5 ?%|97\.5 ?%", name):
        return "conf.low" if name[0] == "2" else "conf.high"
    squeezed = re.sub(r"[ ._-]", "", name.casefold())
    return next((k for k, pattern in _MEANINGS.items() if re.fullmatch(pattern, squeezed)), "")


@lru_cache(maxsize=100_000)
def key_of(label: str) -> str:
    """The same for two spellings of one label. A single letter may well be a group's."""
    label = label.strip()
    if len(label) > 1 and (known := meaning(label)):
        return known
    plain = re.sub(r"(?<=[^\W\d])[ ._]|[ ._](?=[^\W\d])", "", term(label).casefold())
    return {"true": "1", "false": "0"}.get(plain, plain)


def meaning_of_caption(caption: str) -> str:
    """That of its last words, as in "The p value is:"."""
    words = [k for k in re.findall(r"[^\W_]+%?", caption.casefold()) if k not in _FILLERS]
    if {"null", "adj", "adjusted", "log", "critical", "90%", "99%", "ratio"} & set(words[-3:]):
        return meaning("".join(words[-2:])) if "log" in words else ""
    return next((k for count in (3, 2, 1) if (k := meaning("".join(words[-count:])))), "")


def words_in(text: str) -> set[str]:
    if text not in _IDLE and (whole := meaning(text.strip(" :=\n"))):
        return {whole}
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold().replace("non-", "non")
    words = {*re.findall(r"[^\W_]+", spaced.replace("\\n", " "))} - _IDLE
    stems = (_SYNONYMS.get(k) or meaning(k) or re.sub(r"(?<=\w{4})s$", "", k) for k in words)
    return {each for each in stems if not each.isdigit()}


def label_of(variable: Variable) -> set[str]:
    """What a reader of the output takes it for."""
    return words_in(variable.caption[-80:]) or words_in(variable.holder or "")


def title_of(variable: Variable) -> set[str]:
    """What its author calls it."""
    name = variable.holder or (variable.code if variable.code.isidentifier() else "")
    return words_in(variable.caption[-80:]) | words_in(name)


def words_of(variable: Variable) -> set[str]:
    return title_of(variable).union(*map(words_in, variable.words))
