"""The mathematics of Ax = b. Knows no SAT."""
