"""A folder for each learner, with its estimator and its compiled loops."""
