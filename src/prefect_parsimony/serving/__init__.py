"""The model in force: storing it, predicting with it and replacing it."""
