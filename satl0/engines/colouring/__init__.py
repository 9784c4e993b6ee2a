"""The two engines for formulas that spell out a graph colouring."""
