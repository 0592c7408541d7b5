"""randomForest's forest."""
