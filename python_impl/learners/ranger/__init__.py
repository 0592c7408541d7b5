"""ranger's forests."""
