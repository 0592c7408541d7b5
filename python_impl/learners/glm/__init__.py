"""R's logistic regression, and ``step``."""
