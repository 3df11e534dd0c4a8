"""The red lines, and the one set of rows that every candidate shares."""
