"""One regression for all the series of a job under `by`."""
