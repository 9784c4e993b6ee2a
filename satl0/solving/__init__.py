"""A solve: its options, its steps, its record and its answer. `steps.py` is the place to start."""
