"""Ports of lda.R.

python -m harness compare --r-model examples/lda.R --port examples/lda.py:right --p 5,20
"""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

right = LinearDiscriminantAnalysis()
wrong = LinearDiscriminantAnalysis(priors=[0.5, 0.5])  # R takes the priors from the data.
