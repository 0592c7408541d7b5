"""Whether two values are equal and, if not, where and why they differ."""
