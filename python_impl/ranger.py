"""ranger's probability forest."""

import math
from numbers import Integral

import numpy as np

from python_impl.arrays import Floats, Ints
from python_impl.classifier import TwoClassEstimator, number, whole_number
from python_impl.kernels import forest, trees
from python_impl.kernels.forest_lanes import MOST_DRAWS
from python_impl.kernels.sorting_network import networks
from python_impl.rrandom import INTEGER_MAX, RandomState, as_stream
from python_impl.threads import in_threads, thread_count

# Trees are grown in batches of about this many rows in all, which bounds the work space.
BATCH_ROWS = 500_000


class Ranger(TwoClassEstimator):
    """``ranger(probability = TRUE)``: from the same seed, the same trees as R grows on Linux.

    The forest of Breiman (2001) with the leaf probabilities of Malley et al. (2012), as
    implemented by Wright and Ziegler (2017).

    Parameters
    ----------
    num_trees : number of trees.
    mtry : columns tried at each node; None is ``floor(sqrt(p))``.
    min_node_size : a node with at most this many rows, counting repeats, is not split.
    splitrule : ``"gini"`` or ``"extratrees"``.
    max_depth : None or 0 is unlimited.
    sample_fraction : share of n drawn, with replacement, for each tree.
    random_state : a whole number is ranger's ``seed=``, except that 0 is a fixed seed too.
        An ``RRandom`` gives up one draw, as R's stream does when ``seed`` is left out.
    n_jobs : threads that grow trees; the forest does not depend on it.
    """

    def __init__(
        self,
        num_trees: int = 500,
        mtry: int | None = None,
        min_node_size: int = 10,
        splitrule: str = "gini",
        max_depth: int | None = None,
        sample_fraction: float = 1.0,
        random_state: RandomState = None,
        n_jobs: int | None = None,
    ) -> None:
        self.num_trees = num_trees
        self.mtry = mtry
        self.min_node_size = min_node_size
        self.splitrule = splitrule
        self.max_depth = max_depth
        self.sample_fraction = sample_fraction
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, x: Floats, y: Ints) -> None:
        rules = self._rules(*x.shape)
        count = whole_number("num_trees", self.num_trees, 1)
        seeds = np.arange(1, count + 1) * self._seed() % 2**32
        columns = trees.sorted_columns(x, ordered=not rules.extratrees, ranked=len(x) <= MOST_DRAWS)
        batches = min(count, max(thread_count(self.n_jobs), count * len(x) // BATCH_ROWS))
        self.trees_ = in_threads(
            lambda batch: forest.grow(columns, y, rules, batch, networks(MOST_DRAWS)),
            np.array_split(seeds, batches),
            self.n_jobs,
        )

    def _probabilities(self, x: Floats) -> Floats:
        sums = np.zeros((len(x), 2))
        for batch in self.trees_:
            trees.add_shares(batch, x, sums)
        return sums / sum(len(batch.root) for batch in self.trees_)

    def _rules(self, n: int, p: int) -> forest.Rules:
        if self.splitrule not in ("gini", "extratrees"):
            raise ValueError(f"splitrule must be 'gini' or 'extratrees'; got {self.splitrule!r}.")
        draws = int(n * number("sample_fraction", self.sample_fraction, 0, 1, above_low=True))
        if draws < 1:
            raise ValueError(f"sample_fraction={self.sample_fraction} draws none of {n} rows.")
        return forest.Rules(
            mtry=math.isqrt(p) if self.mtry is None else whole_number("mtry", self.mtry, 1, p),
            min_node_size=whole_number("min_node_size", self.min_node_size, 1),
            max_depth=whole_number("max_depth", self.max_depth or n, 0),
            draws=draws,
            extratrees=self.splitrule == "extratrees",
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, Integral) and self.random_state != 0:
            return whole_number("random_state", self.random_state, 0, 2**32 - 1)
        return int(as_stream(self.random_state).runif(1, 0, INTEGER_MAX)[0])
