"""Validation methods, metrics and steps, and the loop that runs them."""
