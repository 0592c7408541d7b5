"""What a summary looks like in a terminal, a figure or a page."""
