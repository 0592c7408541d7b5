"""The rows of a table that belong together."""
