"""A saved file's content as values, with nothing coded."""
