"""Outcomes and results on disk."""
