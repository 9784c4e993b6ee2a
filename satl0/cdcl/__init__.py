"""The one adapter to PySAT's solvers for finding answers. The checker has its own use of PySAT."""
