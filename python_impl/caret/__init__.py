"""caret's ``train`` for two classes (Kuhn, 2008)."""
