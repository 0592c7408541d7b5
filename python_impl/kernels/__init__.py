"""The compiled loops. They take arrays that the public classes have already checked."""
