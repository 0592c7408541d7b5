"""Right ports, as a careful porter would write them. The mistakes reuse their parts."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.ports.entry import Entry
from python_impl import Glmnet
from python_impl.arrays import Floats, Ints


def spread(x: Floats, ddof: int = 1) -> Floats:
    """Standard deviations, with 1 for a constant column."""
    return np.where(np.ptp(x, axis=0) > 0, x.std(axis=0, ddof=ddof), 1.0)


def standardised(x_train: Floats, x_test: Floats, ddof: int = 1) -> tuple[Floats, Floats]:
    """Both on the scale of the training rows."""
    centre = x_train.mean(axis=0)
    scale = spread(x_train, ddof)
    return (x_train - centre) / scale, (x_test - centre) / scale


def with_ones(x: Floats) -> Floats:
    return np.column_stack([np.ones(len(x)), x])


def unaliased(design: Floats) -> list[int]:
    """The columns that are not combinations of earlier ones."""
    basis = np.empty((len(design), 0))
    kept = []
    for position, column in enumerate(design.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        length = np.linalg.norm(rest)
        if length > 1e-11 * np.linalg.norm(column):
            basis = np.column_stack([basis, rest / length])
            kept.append(position)
    return kept


def reweighted_least_squares(design: Floats, y: Ints | Floats) -> Floats:
    """Logistic coefficients, with glm's start and stopping rule; an aliased one is 0."""
    kept = unaliased(design)
    lengths = np.linalg.norm(design[:, kept], axis=0)
    columns = design[:, kept] / lengths
    tiny = np.finfo(float).eps
    fitted = (y + 0.5) / 2
    link = logit(fitted)
    previous = np.inf
    for _ in range(25):
        root = np.sqrt(fitted * (1 - fitted))
        working = root * link + (y - fitted) / root
        solution = np.linalg.lstsq(columns * root[:, None], working)[0]
        link = columns @ solution
        fitted = np.where(np.abs(link) > 30, np.where(link > 0, 1 - tiny, tiny), expit(link))
        deviance = -2 * float(y @ np.log(fitted) + (1 - y) @ np.log1p(-fitted))
        if abs(deviance - previous) < 1e-8 * (deviance + 0.1):
            break
        previous = deviance
    coefficients = np.zeros(design.shape[1])
    coefficients[kept] = solution / lengths
    return coefficients


def logistic(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """glm, also under separation and with aliased columns."""
    return np.asarray(
        expit(with_ones(x_test) @ reweighted_least_squares(with_ones(x_train), y_train))
    )


def lasso(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """glmnet's objective at 0.01, each coefficient split into its positive and negative part."""
    train, test = standardised(x_train, x_test, ddof=0)
    design = with_ones(np.hstack([train, -train]))
    penalty = np.append(0, np.full(design.shape[1] - 1, 0.01))

    def objective(weights: Floats) -> tuple[float, Floats]:
        link = design @ weights
        loss = np.mean(np.logaddexp(0, link) - y_train * link)
        gradient = design.T @ (expit(link) - y_train) / len(link)
        return float(loss + penalty @ weights), gradient + penalty

    best = minimize(
        objective,
        np.zeros(len(penalty)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(None, None)] + [(0, None)] * (len(penalty) - 1),
        options={"ftol": 1e-12, "gtol": 1e-6},
    )
    return np.asarray(expit(with_ones(np.hstack([test, -test])) @ best.x))


def boosted_stumps(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """gbm's algorithm, with half the rows for each stump drawn by NumPy."""
    random = np.random.default_rng(seed)
    n, p = x_train.shape
    size = n // 2
    rows = np.vstack([x_train, x_test])
    link = np.full(len(rows), logit(y_train.mean()))
    order = np.argsort(x_train.T)
    columns = np.arange(p)[:, None]
    on_left = np.arange(1, size)
    allowed = (on_left >= 10) & (size - on_left >= 10)
    for _ in range(100):
        in_bag = random.permutation(n) < size
        bag = order[in_bag[order]].reshape(p, size)
        values = x_train[bag, columns]
        fitted = expit(link[:n])
        residual = y_train - fitted
        sums = (residual - residual[in_bag].mean())[bag].cumsum(axis=1)[:, :-1]
        gain = sums**2 / (on_left * (size - on_left))
        gain *= allowed & (values[:, 1:] > values[:, :-1])
        column, place = divmod(gain.argmax(), size - 1)
        cut = values[column, place : place + 2].mean() if gain[column, place] > 0 else np.inf
        leaf = (rows[:, column] >= cut).astype(np.intp)
        slope = np.bincount(leaf[:n], residual * in_bag, 2)
        curvature = np.bincount(leaf[:n], fitted * (1 - fitted) * in_bag, 2)
        link += 0.1 * (slope / np.maximum(curvature, 1e-300))[leaf]
    return np.asarray(expit(link[n:]))


def lda(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """MASS's: the pooled covariance over n - 2, less the directions in which it is flat."""
    means = np.array([x_train[y_train == label].mean(axis=0) for label in (0, 1)])
    within = x_train - means[y_train]
    scale = spread(within)
    _, values, axes = np.linalg.svd(within / scale / np.sqrt(len(within) - 2), full_matrices=False)
    kept = values > 1e-4
    sphering = (axes[kept] / scale).T / values[kept]
    direction = sphering @ ((means[1] - means[0]) @ sphering)
    return np.asarray(expit((x_test - means.mean(axis=0)) @ direction + logit(y_train.mean())))


def qda(
    x_train: Floats, y_train: Ints, x_test: Floats, seed: int, ddof: int = 1, ridge: float = 0.0
) -> Floats:
    """MASS's, by default. `ridge` is added to the variances, in the units of the data."""
    scores = []
    for label in (0, 1):
        rows = x_train[y_train == label]
        centre = rows.mean(axis=0)
        scale = spread(rows)
        scaled = (rows - centre) / scale / np.sqrt(max(len(rows) - ddof, 1))
        stacked = np.vstack([scaled, np.diag(np.sqrt(ridge) / scale)])
        _, values, axes = np.linalg.svd(stacked, full_matrices=False)
        values = np.maximum(values, 1e-12)  # R refuses long before this.
        sphered = (x_test - centre) / scale @ axes.T / values
        log_volume = np.log(values).sum() + np.log(scale).sum()
        scores.append(np.log(len(rows)) - log_volume - (sphered**2).sum(axis=1) / 2)
    return np.asarray(expit(scores[1] - scores[0]))


def naive_bayes(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """e1071's, which puts 0.001 for a spread of 0 and for a density that underflows."""
    scores = []
    for label in (0, 1):
        rows = x_train[y_train == label]
        scale = np.where(np.ptp(rows, axis=0) > 0, spread(rows), 0.001)
        distance = (x_test - rows.mean(axis=0)) / scale
        density = np.exp(-(distance**2) / 2) / np.sqrt(2 * np.pi) / scale
        scores.append(np.log(len(rows)) + np.log(np.where(density > 0, density, 0.001)).sum(axis=1))
    return np.asarray(expit(scores[1] - scores[0]))


def components(x_train: Floats, x_test: Floats) -> tuple[Floats, Floats]:
    """Scores of centred rows on the first three principal axes of the training rows."""
    axes = np.linalg.svd(x_train, full_matrices=False)[2][:3].T
    return x_train @ axes, x_test @ axes


def pca_logistic(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    train, test = components(*standardised(x_train, x_test))
    return logistic(train, y_train, test, seed)


def calibrated_svm(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """libsvm's probabilities: Platt's curve through the margins from five random folds."""
    machine = SVC(gamma=1 / x_train.shape[1], random_state=0)
    folds = np.random.default_rng(seed).permutation(len(y_train)) % 5
    margins = np.empty(len(y_train))
    for fold in range(5):
        held = folds == fold
        rest = y_train[~held]
        if rest.min() == rest.max():
            margins[held] = 2 * rest[0] - 1
        else:
            margins[held] = machine.fit(x_train[~held], rest).decision_function(x_train[held])
    counts = np.bincount(y_train)
    targets = np.where(y_train == 1, (counts[1] + 1) / (counts[1] + 2), 1 / (counts[0] + 2))
    curve = reweighted_least_squares(with_ones(margins), targets)
    test_margins = machine.fit(x_train, y_train).decision_function(x_test)
    return np.asarray(expit(with_ones(test_margins) @ curve))


def svm(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """e1071 standardises the columns, unless one of them is constant."""
    if np.ptp(x_train, axis=0).all():
        x_train, x_test = standardised(x_train, x_test)
    return calibrated_svm(x_train, y_train, x_test, seed)


def cross_validated_lasso(
    x_train: Floats, y_train: Ints, x_test: Floats, seed: int, standard_errors: float = 1.0
) -> Floats:
    """The largest lambda whose deviance is within so many standard errors of the least."""
    whole = Glmnet(s=0).fit(x_train, y_train)
    folds = np.random.default_rng(seed).permutation(len(y_train)) % 5
    losses = []
    sizes = []
    for fold in range(5):
        held = folds == fold
        if np.bincount(y_train[~held], minlength=2).min() < 2:  # R would stop.
            continue
        part = Glmnet(s=0).fit(x_train[~held], y_train[~held])
        path = np.vstack([part.intercept_path_, part.coef_path_.T])
        aligned = np.array([np.interp(-whole.lambdas_, -part.lambdas_, row) for row in path])
        fitted = np.clip(expit(with_ones(x_train[held]) @ aligned), 1e-5, 1 - 1e-5)
        losses.append(-np.log(np.where(y_train[held, None], fitted, 1 - fitted)).mean(axis=0))
        sizes.append(held.sum())
    mean = np.average(losses, axis=0, weights=sizes)
    error = np.sqrt(np.average((np.array(losses) - mean) ** 2, axis=0, weights=sizes) / 4)
    limit = mean.min() + standard_errors * error[mean.argmin()]
    return whole.predict_proba(x_test, s=whole.lambdas_[mean <= limit].max())[:, 1]


def dummies(frame: pd.DataFrame) -> Floats:
    """Numbers as they are, and a column for each level of a factor but the first."""
    return np.asarray(pd.get_dummies(frame, drop_first=True), dtype=float)


def logistic_on_frame(
    x_train: pd.DataFrame, y_train: Ints, x_test: pd.DataFrame, seed: int
) -> Floats:
    return logistic(dummies(x_train), np.asarray(y_train), dummies(x_test), seed)


def logistic_with_medians(
    x_train: pd.DataFrame, y_train: Ints, x_test: pd.DataFrame, seed: int
) -> Floats:
    medians = x_train.median(numeric_only=True)
    return logistic_on_frame(x_train.fillna(medians), y_train, x_test.fillna(medians), seed)


def logistic_with_age_bands(
    x_train: Floats, y_train: Ints, x_test: Floats, seed: int, right: bool = True
) -> Floats:
    """For pima. R's bands include their right ends."""

    def terms(x: Floats) -> Floats:
        _, glu, _, _, bmi, ped, age = x.T
        band = np.digitize(age, [25, 40], right=right)
        return np.column_stack([glu, bmi, ped, band == 1, band == 2])

    return logistic(terms(x_train), y_train, terms(x_test), seed)


def logistic_with_quadratic(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
    """For kyphosis. Plain powers span the same curves as R's orthogonal polynomials."""

    def terms(x: Floats) -> Floats:
        age, _, start = x.T
        return np.column_stack([age, age**2, start])

    return logistic(terms(x_train), y_train, terms(x_test), seed)


UNPENALISED = make_pipeline(StandardScaler(), LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000))

RIGHT = [
    Entry("glm: reweighted least squares", logistic, "glm"),
    Entry("glm: scikit-learn, no penalty", UNPENALISED, "glm", table="lung"),
    Entry("lasso: bounded quasi-Newton", lasso, "glmnet"),
    Entry("gbm: stumps in NumPy", boosted_stumps, "gbm"),
    Entry("lda: pooled covariance", lda, "lda.R"),
    Entry("qda: a covariance for each class", qda, "qda.R"),
    Entry("naive Bayes: e1071's thresholds", naive_bayes, "naive_bayes.R"),
    Entry("pca: scaled components", pca_logistic, "pca_glm.R"),
    Entry("svm: Platt's curve, own folds", svm, "svm.R", table="pima"),
    Entry("cv lasso: own folds", cross_validated_lasso, "cv_glmnet.R", table="pima"),
    Entry("formula: bands closed right", logistic_with_age_bands, "glm_age_bands.R", table="pima"),
    Entry("formula: plain powers", logistic_with_quadratic, "glm_poly.R", table="kyphosis"),
    Entry("formula: dummies", logistic_on_frame, "glm_formula.R", table="birthwt", as_frame=True),
    Entry(
        "imputation: training medians",
        logistic_with_medians,
        "glm_imputed.R",
        table="pbc_missing",
        as_frame=True,
    ),
]
