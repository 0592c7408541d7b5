"""glmnet's elastic net, and its cross-validation."""
