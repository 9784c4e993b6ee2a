"""Graph colouring by l1 over learnt pieces (start at `pieces.py`), and by tabu search."""
