"""How predictions are tested and judged, whatever made them: folds, losses, measures and intervals."""
