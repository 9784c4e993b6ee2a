"""Table 1 of the paper, and the descriptions and figures behind `inspect`."""
