"""The evidence of a comparison, and the checks that are made of it."""
