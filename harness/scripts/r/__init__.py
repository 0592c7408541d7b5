"""Running an R script or notebook, and recording what it computes."""
