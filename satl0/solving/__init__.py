"""A solve: its options, its steps, its books and its answer."""
