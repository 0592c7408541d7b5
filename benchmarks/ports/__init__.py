"""A catalogue of right and wrong Python ports of R models."""
