"""gbm's boosted trees."""
