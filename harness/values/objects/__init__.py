"""Python's fitted models and results, each with the parts of its counterpart in R."""
