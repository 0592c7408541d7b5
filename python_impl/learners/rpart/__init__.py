"""rpart's tree."""
