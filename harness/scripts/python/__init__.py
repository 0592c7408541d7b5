"""Running a Python script or notebook, and watching what it computes."""
