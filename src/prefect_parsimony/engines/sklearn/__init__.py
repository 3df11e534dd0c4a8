"""scikit-learn estimators, and those that other packages register."""
