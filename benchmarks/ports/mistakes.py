"""Everyday mistakes in porting from R. `python -m benchmarks.distances` shows that each matters."""

import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from benchmarks.ports import right
from benchmarks.ports.entry import Entry
from python_impl import Gbm, Glm, Glmnet, Ranger, RRandom
from python_impl.arrays import Floats, Ints


def positive(model: Any, x_train: Floats, y_train: Ints, x_test: Floats) -> Floats:
    """Fit and predict, as someone does who has turned the warnings off."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(model.fit(x_train, y_train).predict_proba(x_test)[:, 1])


def first_column(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Takes column 0 of predict_proba."""
    return Glm().fit(x_train, y_train).predict_proba(x_test)[:, 0]


def no_constant(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """statsmodels, unlike R, adds no intercept."""
    return np.asarray(expit(x_test @ right.reweighted_least_squares(x_train, y_train)))


def stops_early(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """On columns of unlike scales, 100 steps of L-BFGS are too few."""
    return positive(LogisticRegression(C=np.inf), x_train, y_train, x_test)


def labels_shifted(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """The features' first row was read as a header, so each row gets the label before its own."""
    return positive(Glm(), x_train, np.roll(y_train, 1), x_test)


def scaler_refitted(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Calls fit_transform on the test rows too."""
    train = StandardScaler().fit_transform(x_train)
    return positive(Glm(), train, y_train, StandardScaler().fit_transform(x_test))


def cast_to_integers(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """The features are copied into an array of integers."""
    return positive(Glm(), np.trunc(x_train), y_train, np.trunc(x_test))


def clipped_link(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Guards the logistic function against overflow with limits that are far too tight."""
    fit = Glm().fit(x_train, y_train)
    return np.asarray(expit(np.clip(x_test @ fit.coef_[0] + fit.intercept_, -3, 3)))


def winsorised(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """A shared cleaning step clips each column at its 1st and 99th percentiles."""
    low, high = np.percentile(x_train, [1, 99], axis=0)
    return positive(Glm(), np.clip(x_train, low, high), y_train, np.clip(x_test, low, high))


def first_feature_lost(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Copies R's 1:p as the slice 1:p."""
    return positive(Glm(), x_train[:, 1:], y_train, x_test[:, 1:])


def lasso_with_c(x_train: Floats, y_train: Ints, x_test: Floats, seed: int, c: float) -> Floats:
    """The lasso that scikit-learn's C stands for. The right C is 1 / (n * lambda)."""
    return positive(Glmnet(s=1 / (c * len(y_train))), x_train, y_train, x_test)


def ridge_by_default(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Converts lambda rightly, but leaves scikit-learn's kind of penalty."""
    train, test = right.standardised(x_train, x_test, ddof=0)
    return positive(LogisticRegression(C=100 / len(y_train)), train, y_train, test)


def penalised_intercept(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """liblinear penalises the intercept, which shows when the columns are not centred."""
    scale = right.spread(x_train, ddof=0)
    model = LogisticRegression(
        C=100 / len(y_train), l1_ratio=1, solver="liblinear", max_iter=20, random_state=0
    )
    return positive(model, x_train / scale, y_train, x_test / scale)


def dummies_unscaled(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Scales only the measured columns; glmnet scales those of 0 and 1 too."""
    is_dummy = np.isin(x_train, (0, 1)).all(axis=0)
    scale = np.where(is_dummy, 1, right.spread(x_train, ddof=0))
    return positive(Glmnet(standardize=False), x_train / scale, y_train, x_test / scale)


def forest(x_train: Floats, y_train: Ints, x_test: Floats, seed: int, **settings: Any) -> Floats:
    """ranger on R's own random numbers, with other settings."""
    return positive(Ranger(random_state=RRandom(seed), **settings), x_train, y_train, x_test)


def every_feature(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Tries every column at each node, as scikit-learn's regression forest does."""
    return forest(x_train, y_train, x_test, seed, mtry=x_train.shape[1])


def oversampled(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Repeats rows of the rarer class until the classes are even."""
    counts = np.bincount(y_train)
    rarer = np.flatnonzero(y_train == counts.argmin())
    extra = np.random.default_rng(seed).choice(rarer, np.ptp(counts))
    rows = np.append(np.arange(len(y_train)), extra)
    return forest(x_train[rows], y_train[rows], x_test, seed)


def unscaled_neighbours(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Measures distance in the units of the data."""
    nearest = np.argsort(cdist(x_test, x_train), kind="stable")[:, :7]
    return np.asarray(y_train[nearest].mean(axis=1))


def own_row_skipped(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Leaves out rows at distance 0, as if they were the row itself. New rows are seldom hurt."""
    train, test = right.standardised(x_train, x_test)
    distances = cdist(test, train)
    distances[distances == 0] = np.inf
    seventh = np.sort(distances)[:, :7].max(axis=1, keepdims=True)
    votes = distances <= seventh * (1 + 1e-9)
    return np.asarray(votes @ y_train / votes.sum(axis=1))


def unscaled_components(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """scikit-learn's PCA centres the columns but does not scale them."""
    centre = x_train.mean(axis=0)
    train, test = right.components(x_train - centre, x_test - centre)
    return right.logistic(train, y_train, test, seed)


def leaked_components(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """Finds the components before the rows are split."""
    rows = np.vstack([x_train, x_test])
    scores = right.components(*right.standardised(rows, rows))[0]
    return right.logistic(scores[: len(x_train)], y_train, scores[len(x_train) :], seed)


def log_of_one_more(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """For pbc: log1p out of habit, where R has log."""

    def terms(x: Floats) -> Floats:
        age, edema, bili, albumin, protime = x[:, [1, 6, 7, 9, 15]].T
        return np.column_stack([age, edema, np.log1p(bili), np.log1p(albumin), np.log1p(protime)])

    return right.logistic(terms(x_train), y_train, terms(x_test), seed)


def product_only(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """For melanoma: reads the formula's a * b as a product, without a and b themselves."""

    def terms(x: Floats) -> Floats:
        sex, age, _, thickness, ulcer = x.T
        return np.column_stack([sex, age, thickness * ulcer])

    return right.logistic(terms(x_train), y_train, terms(x_test), seed)


def basis_rebuilt(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """For kyphosis: makes poly's orthogonal basis afresh from the test rows."""

    def terms(x: Floats) -> Floats:
        age, _, start = x.T
        linear = age - age.mean()
        earlier = right.with_ones(linear)
        square = linear**2 - earlier @ np.linalg.lstsq(earlier, linear**2)[0]
        basis = np.column_stack([linear, square])
        return np.column_stack([basis / np.maximum(np.linalg.norm(basis, axis=0), 1e-9), start])

    return right.logistic(terms(x_train), y_train, terms(x_test), seed)


def codes(frame: pd.DataFrame) -> Floats:
    """Numbers as they are, and each factor as 0, 1, 2, ..."""
    factors = frame.select_dtypes("category")
    return np.asarray(frame.assign(**{name: factors[name].cat.codes for name in factors}), float)


def factors_as_codes(
    x_train: pd.DataFrame, y_train: Ints, x_test: pd.DataFrame, seed: int
) -> Floats:
    """Treats the levels of a factor as steps on a scale."""
    return right.logistic(codes(x_train), np.asarray(y_train), codes(x_test), seed)


def normal_dummies(x_train: pd.DataFrame, y_train: Ints, x_test: pd.DataFrame, seed: int) -> Floats:
    """Gives dummy columns normal densities, where R counts the levels of the factor."""
    train = right.dummies(x_train)
    return right.naive_bayes(train, np.asarray(y_train), right.dummies(x_test), seed)


def zeros_for_medians(
    x_train: pd.DataFrame, y_train: Ints, x_test: pd.DataFrame, seed: int
) -> Floats:
    """Fills the gaps with 0, where R has the median."""
    zeros = dict.fromkeys(x_train.select_dtypes("number"), 0.0)
    return right.logistic_on_frame(x_train.fillna(zeros), y_train, x_test.fillna(zeros), seed)


DEFAULT_PENALTY = make_pipeline(StandardScaler(), LogisticRegression())
BALANCED = make_pipeline(
    StandardScaler(), LogisticRegression(C=np.inf, class_weight="balanced", max_iter=1000)
)
MIN_MAX = make_pipeline(MinMaxScaler(), Glmnet(standardize=False))
EVEN_PRIORS = LinearDiscriminantAnalysis(priors=[0.5, 0.5])
SHRUNK = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
# rpart's cp is a share of the root's misclassifications; ccp_alpha is an amount of impurity.
CP_AS_ALPHA = DecisionTreeClassifier(min_samples_split=20, min_samples_leaf=7, ccp_alpha=0.01)
LAMBDA_MIN = partial(right.cross_validated_lasso, standard_errors=0)
CLOSED_LEFT = partial(right.logistic_with_age_bands, right=False)

MISTAKES = [
    Entry("glm: first column of probabilities", first_column, "glm", "classes swapped"),
    Entry("glm: default penalty left on", DEFAULT_PENALTY, "glm", "penalty"),
    Entry("glm: no intercept", no_constant, "glm", "intercept"),
    Entry("glm: balanced class weights", BALANCED, "glm", "class weights"),
    Entry("glm: solver stops early", stops_early, "glm", "convergence", "pbc"),
    Entry("glm: labels off by one row", labels_shifted, "glm", "labels"),
    Entry("glm: scaler refitted on test rows", scaler_refitted, "glm", "standardisation"),
    Entry("glm: features cast to integers", cast_to_integers, "glm", "other"),
    Entry("glm: log odds clipped", clipped_link, "glm", "other"),
    Entry("glm: outliers clipped", winsorised, "glm", "other"),
    Entry("glm: first feature sliced off", first_feature_lost, "glm", "other"),
    Entry("lasso: C left at 1", partial(lasso_with_c, c=1), "glmnet", "penalty"),
    Entry("lasso: C is 1 over lambda", partial(lasso_with_c, c=100), "glmnet", "penalty"),
    Entry("lasso: lambda doubled", Glmnet(s=0.02), "glmnet", "penalty"),
    Entry("lasso: ridge by default", ridge_by_default, "glmnet", "alpha"),
    Entry("lasso: mixing left at a half", Glmnet(alpha=0.5), "glmnet", "alpha"),
    Entry("lasso: not standardised", Glmnet(standardize=False), "glmnet", "standardisation"),
    Entry("lasso: min-max scaling", MIN_MAX, "glmnet", "standardisation"),
    Entry("lasso: dummies not scaled", dummies_unscaled, "glmnet", "standardisation", "birthwt"),
    Entry("lasso: intercept penalised", penalised_intercept, "glmnet", "intercept"),
    Entry("ranger: every feature at each node", every_feature, "ranger", "mtry"),
    Entry("ranger: grown to purity", Ranger(min_node_size=1), "ranger", "node size"),
    Entry("ranger: extra trees", Ranger(splitrule="extratrees"), "ranger", "split rule"),
    Entry("ranger: depth capped at 5", partial(forest, max_depth=5), "ranger", "depth"),
    Entry("ranger: draws 63% of n", partial(forest, sample_fraction=0.632), "ranger", "sampling"),
    Entry("ranger: rare class oversampled", oversampled, "ranger", "class weights"),
    Entry("gbm: three splits a tree", Gbm(interaction_depth=3), "gbm", "depth"),
    Entry("gbm: no subsampling", Gbm(bag_fraction=1.0), "gbm", "sampling"),
    Entry("gbm: XGBoost's learning rate", Gbm(shrinkage=0.3), "gbm", "shrinkage"),
    Entry("gbm: 50 trees", Gbm(n_trees=50), "gbm", "tree count"),
    Entry("lda: even priors", EVEN_PRIORS, "lda.R", "class weights"),
    Entry("lda: covariance shrunk", SHRUNK, "lda.R", "penalty"),
    Entry("qda: small ridge on the variances", partial(right.qda, ridge=1e-4), "qda.R", "penalty"),
    Entry("naive Bayes: variances smoothed", GaussianNB(), "naive_bayes.R", "other"),
    Entry("rpart: cp taken for ccp_alpha", CP_AS_ALPHA, "rpart.R", "penalty"),
    Entry("knn: not standardised", unscaled_neighbours, "knn.R", "standardisation"),
    Entry("knn: equal rows skipped", own_row_skipped, "knn.R", "other"),
    Entry("pca: not scaled", unscaled_components, "pca_glm.R", "standardisation"),
    Entry("pca: fitted with the test rows", leaked_components, "pca_glm.R", "other"),
    Entry("svm: not standardised", right.calibrated_svm, "svm.R", "standardisation", "pima"),
    Entry("cv lasso: lambda.min", LAMBDA_MIN, "cv_glmnet.R", "penalty", "pima"),
    Entry("formula: bands closed left", CLOSED_LEFT, "glm_age_bands.R", "other", "pima"),
    Entry("formula: log1p for log", log_of_one_more, "glm_logs.R", "other", "pbc"),
    Entry("formula: main effects lost", product_only, "glm_interaction.R", "other", "melanoma"),
    Entry("formula: poly rebuilt on test rows", basis_rebuilt, "glm_poly.R", "other", "kyphosis"),
    Entry("formula: factors as codes", factors_as_codes, "glm_formula.R", "other", "veteran", True),
    Entry("naive Bayes: normal dummies", normal_dummies, "naive_bayes.R", "other", "birthwt", True),
    Entry("imputation: zeros", zeros_for_medians, "glm_imputed.R", "other", "pbc_missing", True),
]
