"""Replies and results on disk."""
