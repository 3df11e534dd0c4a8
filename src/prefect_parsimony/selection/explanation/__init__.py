"""What the chosen model says, and how good it is in the reader's units."""
