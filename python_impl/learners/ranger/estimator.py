"""ranger's probability and classification forests."""

import math
from collections.abc import Callable
from numbers import Integral

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from python_impl.arrays import Floats, Ints
from python_impl.estimator.classifier import FailedFitError, Predicted, TwoClassEstimator, likelier
from python_impl.estimator.r_functions import RANGER, ports
from python_impl.estimator.threads import in_threads, thread_count
from python_impl.learners.ranger import growth, tree_stream, trees
from python_impl.learners.ranger.lane_splits import MOST_DRAWS
from python_impl.learners.ranger.level_sets import MOST_LEVELS
from python_impl.learners.ranger.node_splits import Columns
from python_impl.learners.ranger.permutation import Table, accuracy_losses
from python_impl.rbase.frames import recoded, without_unused
from python_impl.rbase.rrandom import RandomState, RRandom, as_stream
from python_impl.settings import FLAG, INTEGER_MAX, SHARE, SPELLED_OUT, Choice, Count
from python_impl.simd.sorting_network import networks

# Trees are grown in batches of about this many rows in all, which bounds the work space.
BATCH_ROWS = 500_000
_OR_DEFAULT = Count(0, truncated=True, optional=True)  # 0 asks ranger for its default.


class Ranger(TwoClassEstimator):
    """``ranger(probability = TRUE)``: from the same seed, the same trees as R grows on Linux.

    The forest of Breiman (2001) with the leaf probabilities of Malley et al. (2012), as
    implemented by Wright and Ziegler (2017). A factor is split by the order of its levels, except
    that extratrees splits an unordered one into two random groups.

    Parameters
    ----------
    num_trees : number of trees.
    mtry : columns tried at each node; None or 0 is ``floor(sqrt(p))``.
    min_node_size : a node with at most this many rows, counting repeats, is not split. None or
        0 is 10, or 1 in a classification forest.
    splitrule : ``"gini"`` or ``"extratrees"``.
    max_depth : None or 0 is unlimited.
    sample_fraction : share of n drawn, with replacement, for each tree.
    random_state : a whole number is ranger's ``seed=``, except that 0 is a fixed seed too.
        An ``RRandom`` gives up one draw for the fit and one for each prediction, as R's stream
        does when ``seed`` is left out.
    n_jobs : threads that grow trees; the forest does not depend on it.
    probability : False grows the classification forest, whose trees vote. It has ``predict`` only.
    verbose : only False.
    importance : ``"none"``; ``"impurity"``, the fall in Gini impurity at a feature's splits; or
        ``"permutation"``, the fall in out-of-bag accuracy when the feature is shuffled.

    Attributes
    ----------
    variable_importance_ : the mean over the trees, as a Series by feature; None under ``"none"``.
    """

    rules = {
        "num_trees": Count(1, truncated=True),
        "mtry": _OR_DEFAULT,
        "min_node_size": _OR_DEFAULT,
        "splitrule": Choice(("gini", "extratrees")),
        "max_depth": _OR_DEFAULT,
        "sample_fraction": SHARE,
        "probability": FLAG,
        "verbose": SPELLED_OUT["verbose"],
        "importance": Choice(("none", "impurity", "permutation"), optional=True),
    }

    @ports(RANGER)
    def __init__(
        self,
        num_trees: int = 500,
        mtry: float | None = None,
        min_node_size: int | None = None,
        splitrule: str = "gini",
        max_depth: int | None = None,
        sample_fraction: float = 1.0,
        random_state: RandomState = None,
        n_jobs: int | None = None,
        probability: bool = True,
        verbose: bool = False,
        importance: str | None = "none",
    ) -> None:
        self.num_trees = num_trees
        self.mtry = mtry
        self.min_node_size = min_node_size
        self.splitrule = splitrule
        self.max_depth = max_depth
        self.sample_fraction = sample_fraction
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.probability = probability
        self.verbose = verbose
        self.importance = importance

    def _fit(self, x: Floats, y: Ints) -> None:
        rules = self._growth_rules(*x.shape)
        count = self._checked("num_trees")
        self.class_counts_ = np.bincount(y, minlength=2)  # in R's order
        self._codes = self._level_codes(x)
        x = recoded(x, self._codes)
        self._levels = self._level_sets(x) if rules.extratrees else trees.NO_LEVELS
        self._own_seed = self._seed()
        seeds = np.arange(1, count + 1) * self._own_seed % 2**32
        short = len(x) <= MOST_DRAWS
        columns = trees.sorted_columns(x, not rules.extratrees, ranked=short, merged=not short)
        columns = columns._replace(levels=self._levels)
        batches = min(count, max(thread_count(self.n_jobs), count * len(x) // BATCH_ROWS))
        grown = in_threads(
            lambda batch: self._grow(columns, y, rules, batch),
            np.array_split(seeds, batches),
            self.n_jobs,
        )
        self.trees_ = [batch for batch, _ in grown]
        self.variable_importance_ = self._mean_credit([credit for _, credit in grown], count)

    def _grow(
        self, columns: Columns, y: Ints, rules: growth.Rules, seeds: Ints
    ) -> tuple[trees.Trees, Floats]:
        """A batch of trees, and what each node adds to the importance of its column, if asked."""
        nodes = 2 * len(y) * len(seeds) if self.importance == "impurity" else 0
        streams = len(seeds) if self.importance == "permutation" else 0
        notes = growth.Notes(np.zeros(nodes), np.empty((streams, tree_stream.SIZE), np.uint64))
        batch = growth.grow(columns, y, rules, seeds, networks(MOST_DRAWS), notes)
        if not streams:
            return batch, notes.decrease[: len(batch.column)].copy()
        levels = columns.levels if len(columns.levels) else np.zeros(len(columns.values), np.uint64)
        table = Table(columns.by_row, y, levels)
        return batch, accuracy_losses(batch, table, rules.draws, seeds, notes.streams)

    def _mean_credit(self, credits: list[Floats], count: int) -> pd.Series | None:
        if self.importance in ("none", None):
            return None
        columns = np.concatenate([batch.column for batch in self.trees_])
        sums = np.bincount(columns, np.concatenate(credits), self.n_features_in_)
        return pd.Series(sums / count, self.feature_names_)

    @property
    def predict_proba(self) -> Callable[[ArrayLike], Floats]:
        """Probabilities (n, 2), in the order of ``classes_``."""
        if not self.probability:
            raise AttributeError("A classification forest has no probabilities: probability=False.")
        return super().predict_proba

    def predict_coded(self, x: Floats) -> Predicted:
        # predict.ranger draws a seed, even where it has no use for one.
        seed = self._seed() if isinstance(self.random_state, RRandom) else self._own_seed
        x = recoded(x, self._codes)
        shares = self._mean_shares(self.trees_, x)
        predicted = likelier(shares)
        tied = shares[:, 0] == shares[:, 1]
        if not self.probability and tied.any():
            # One coin says, for all tied rows, whether the first tree's vote wins or loses.
            first_tree = self.trees_[0]._replace(root=self.trees_[0].root[:1])
            first_vote = self._mean_shares([first_tree], x[tied])[:, 1] == 1
            predicted.second[tied] = first_vote == growth.first_coin(seed)
        return predicted

    def _mean_shares(self, batches: list[trees.Trees], x: Floats) -> Floats:
        sums = np.zeros((len(x), 2))
        for batch in batches:
            trees.add_shares(batch, self._levels, x, sums)
        return sums / sum(len(batch.root) for batch in batches)

    def _level_codes(self, x: Floats) -> dict[int, Floats]:
        """R's code of each level, from 1. A new level comes after all the others."""
        codes = without_unused(x, self.factors_)
        for column, factor in self.factors_.items():
            if factor.from_text:
                codes[column] = 1 + np.nan_to_num(codes[column], nan=np.nanmax(codes[column]) + 1)
            else:
                codes[column] = np.arange(1, len(factor.levels) + 2, dtype=np.float64)
        return codes

    def _level_sets(self, x: Floats) -> Ints:
        """See `Columns.levels`."""
        sets = np.zeros(x.shape[1], np.uint64)
        for column, factor in self.factors_.items():
            if factor.ordered:
                continue
            if self._codes[column].max() > MOST_LEVELS + 1:
                raise FailedFitError(
                    f"Column {factor.name!r} has {len(factor.levels)} levels, and extratrees takes "
                    f"at most {MOST_LEVELS}."
                )
            sets[column] = sum(2 ** int(code - 1) for code in np.unique(x[:, column]))
        return sets if sets.any() else trees.NO_LEVELS

    def _growth_rules(self, n: int, p: int) -> growth.Rules:
        votes = not self.probability
        draws = int(n * self._checked("sample_fraction"))
        if draws < 1:
            raise FailedFitError(f"sample_fraction={self.sample_fraction} draws none of {n} rows.")
        mtry = self._checked("mtry") or math.isqrt(p)
        if mtry > p:
            raise FailedFitError(f"mtry is {self.mtry}, and there are only {p} columns.")
        usual_node_size = 1 if votes else 10
        return growth.Rules(
            mtry=mtry,
            min_node_size=self._checked("min_node_size") or usual_node_size,
            max_depth=self._checked("max_depth") or n,
            draws=draws,
            extratrees=self.splitrule == "extratrees",
            votes=votes,
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral) and self.random_state != 0:
            return int(Count(0, 2**32 - 1).check("random_state", self.random_state))
        return int(as_stream(self.random_state).runif(1, 0, INTEGER_MAX)[0])
