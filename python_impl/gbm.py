"""gbm's boosted trees for two classes."""

import math

import numpy as np
from numpy.typing import ArrayLike

from python_impl.arrays import Floats, Ints
from python_impl.classifier import TwoClassEstimator, both_columns, number, whole_number
from python_impl.kernels import boosting
from python_impl.rrandom import RandomState, as_stream


class Gbm(TwoClassEstimator):
    """``gbm(distribution = "bernoulli")``: from the same seed, the same trees as R grows.

    The second class is the one that R would have coded as 1.

    Parameters
    ----------
    n_trees : number of trees.
    interaction_depth : splits in a tree (not its depth).
    n_minobsinnode : the fewest rows of the bag in a leaf.
    shrinkage : the learning rate.
    bag_fraction : share of the rows drawn, without replacement, for each tree.
    random_state : as ``set.seed`` before the fit. An ``RRandom`` moves on as R's stream does.
    """

    def __init__(
        self,
        n_trees: int = 100,
        interaction_depth: int = 1,
        n_minobsinnode: int = 10,
        shrinkage: float = 0.1,
        bag_fraction: float = 0.5,
        random_state: RandomState = None,
    ) -> None:
        self.n_trees = n_trees
        self.interaction_depth = interaction_depth
        self.n_minobsinnode = n_minobsinnode
        self.shrinkage = shrinkage
        self.bag_fraction = bag_fraction
        self.random_state = random_state

    def _fit(self, x: Floats, y: Ints) -> None:
        bag = len(x) * number("bag_fraction", self.bag_fraction, 0, 1, above_low=True)
        rules = boosting.Rules(
            trees=whole_number("n_trees", self.n_trees, 1),
            splits=whole_number("interaction_depth", self.interaction_depth, 1, 49),
            min_leaf=whole_number("n_minobsinnode", self.n_minobsinnode, 1),
            bag=int(bag),
            shrinkage=number("shrinkage", self.shrinkage, 0, math.inf, above_low=True),
        )
        if bag <= 2 * rules.min_leaf + 1:
            raise ValueError(
                f"gbm needs a bag of more than 2 * n_minobsinnode + 1 = {2 * rules.min_leaf + 1} "
                f"rows; {len(x)} samples give {bag:g}. Lower n_minobsinnode or raise bag_fraction."
            )
        values = x.T.copy()
        order = np.argsort(values).astype(np.uint32)
        boosting.order_ties_by_row(values, order)
        state = as_stream(self.random_state).state
        self.ensemble_ = boosting.boost(boosting.Columns(values, order), y, rules, state)

    def predict_proba(self, X: ArrayLike, n_trees: int | None = None) -> Floats:
        """Probabilities (n, 2) from all trees, or from the first `n_trees`."""
        return self._probabilities(self._features(X), n_trees)

    def _probabilities(self, x: Floats, n_trees: int | None = None) -> Floats:
        fitted = len(self.ensemble_.splits)
        trees = fitted if n_trees is None else whole_number("n_trees", n_trees, 1, fitted)
        return both_columns(boosting.probabilities(self.ensemble_, x.T.copy(), trees))
