"""scikit-learn's components and clusterings, as R's ``prcomp``, ``kmeans``, ``hclust``."""

from typing import Any

import numpy as np
import pandas as pd

from harness.values.objects.parts import Model


def of_unsupervised(thing: Any) -> Model | None:
    if not type(thing).__module__.startswith("sklearn."):
        return None
    if type(thing).__name__ == "PCA" and hasattr(thing, "components_"):
        return _components(thing)
    if hasattr(thing, "cluster_centers_") and hasattr(thing, "inertia_"):
        return _means(thing)
    if hasattr(thing, "children_") and hasattr(thing, "distances_"):
        return Model("hclust", {"height": thing.distances_})
    return None


def _components(fit: Any) -> Model:
    """The sign of each is arbitrary, so its largest loading is made positive."""
    parts = {}
    for number, (variance, loadings) in enumerate(
        zip(fit.explained_variance_, fit.components_, strict=True), 1
    ):
        sign = np.sign(loadings[np.argmax(np.round(np.abs(loadings), 8))])
        parts[f"PC{number}"] = {"sdev": np.sqrt(variance), "rotation": sign * loadings}
    fields = {
        "sdev": np.sqrt(fit.explained_variance_),
        "variance": fit.explained_variance_,
        "share": fit.explained_variance_ratio_,
        "center": fit.mean_,
    }
    return Model("prcomp", parts, fields=fields)


def _means(fit: Any) -> Model:
    """Clusters are numbered in the order in which the rows come to them."""
    clusters, order = pd.factorize(fit.labels_)
    parts = {
        "cluster": clusters + 1,
        "centers": fit.cluster_centers_[order].ravel(),
        "tot.withinss": fit.inertia_,
    }
    return Model("kmeans", parts)
