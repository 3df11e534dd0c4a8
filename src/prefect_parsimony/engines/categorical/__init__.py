"""Models of a response with several classes."""
