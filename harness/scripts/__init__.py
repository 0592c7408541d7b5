"""Runs a user's script, in R or Python, and gives back what it computed."""
