"""Models of a censored time: Cox regression, with or without a penalty, and accelerated failure times."""
