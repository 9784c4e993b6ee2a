"""Graph colouring by l1 over learnt pieces, and by tabu search."""
