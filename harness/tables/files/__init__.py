"""From a file's bytes to the cells of its table."""
