"""Independent checks of models and refutations, on the formula as it was read."""
