"""The sides: each turns a cell's inputs into a reply, and shares nothing else."""
