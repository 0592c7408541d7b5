"""Pairing results that have no name in common: by their numbers, and by their neighbours."""
