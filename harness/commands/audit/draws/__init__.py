"""A draw: its rows, and what a procedure reports on them."""
