"""e1071's and kernlab's support vector machines."""
