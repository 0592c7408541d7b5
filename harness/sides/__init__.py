"""The sides: each turns a cell's inputs into an outcome, and shares nothing else."""
