"""How the work is sized, cut into batches and run."""
