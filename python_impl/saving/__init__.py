"""Pickles that outlast the layout of the code."""
