"""From a file that a user saved to the one matrix that both sides get."""
