"""scikit-learn's forest, on ranger's trees."""
