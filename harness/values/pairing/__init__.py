"""Which of Python's values stands for each of R's results."""
