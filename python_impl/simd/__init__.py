"""Compiling and caching, vector lanes, and calls of the BLAS."""
