"""e1071's solver, by way of scikit-learn's copy of libsvm (Chang and Lin, 2011).

On a dense matrix, that copy takes its products from BLAS, which rounds them otherwise than e1071's
copy does. So it is handed either the finished kernel or a sparse matrix, whose products it sums in
e1071's order.
"""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import SVC, _libsvm

from python_impl.arrays import Flags, Floats, Ints
from python_impl.learners.svm import arithmetic
from python_impl.learners.svm.support_vectors import MOST_STEPS, Kernel, Problem, Solution

# Up to here the whole kernel is computed, once for all folds. It then takes 32 MB.
MOST_GRAM_ROWS = 2000


class LibsvmProblem(Problem):
    """`costs` are those of the positive class, whose support vectors come first, and the other."""

    def __init__(
        self, x: Floats, positive: Flags, kernel: Kernel, tolerance: float, costs: Floats
    ) -> None:
        super().__init__(x, positive, kernel, tolerance)
        self._costs = costs
        self._gram = None
        if len(x) <= MOST_GRAM_ROWS:
            self._gram = arithmetic.gram_matrix(x, np.ascontiguousarray(x.T), *kernel)

    def _solution(self, rows: Ints) -> Solution:
        # libsvm's positive class is the one with the lower label.
        labels = np.where(self.positive[rows], 0.0, 1.0)
        if self._gram is None:
            found = self._from_features(self.x[rows], labels)
        elif np.array_equal(rows, np.arange(len(self.x))):
            found = self._from_gram(self._gram, labels)
        else:
            found = self._from_gram(arithmetic.submatrix(self._gram, rows), labels)
        return found._replace(rows=rows[found.rows])

    def _from_gram(self, gram: Floats, labels: Floats) -> Solution:
        # SVC's checks would take longer than all of R's fit to a hundred rows.
        _libsvm.set_verbosity_wrap(0)
        support, _, _, weights, intercept, _, _, gave_up, _ = _libsvm.fit(
            gram,
            labels,
            kernel="precomputed",
            C=1.0,
            class_weight=self._costs,
            tol=self._tolerance,
            max_iter=MOST_STEPS,
        )
        return Solution(support, weights[0], -float(intercept[0]), not gave_up)

    def _from_features(self, x: Floats, labels: Floats) -> Solution:
        solver = SVC(
            kernel="rbf" if self._kernel.radial else "linear",
            gamma=self._kernel.gamma,
            class_weight=dict(enumerate(self._costs)),
            tol=self._tolerance,
            max_iter=MOST_STEPS,
            random_state=0,  # It has no use for one, and would take it from NumPy's own stream.
        ).fit(csr_matrix(x), labels)
        # SVC turns libsvm's signs round.
        weights = -solver.dual_coef_.toarray()[0]
        rho = float(solver.intercept_[0])
        return Solution(solver.support_, weights, rho, not solver.fit_status_)
