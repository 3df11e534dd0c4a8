"""Times as steps on a calendar."""
