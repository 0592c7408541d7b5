"""The checks. They take arrays and return values."""
