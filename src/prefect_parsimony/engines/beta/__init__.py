"""Beta regression, for a share between 0 and 1."""
