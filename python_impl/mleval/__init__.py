"""MLeval's ``evalm`` (John, 2020): its tables and its plots."""
