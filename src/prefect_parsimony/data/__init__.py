"""From a source to the rows that models see: reading, times, formulas, samples and targets."""
