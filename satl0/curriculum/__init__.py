"""The teacher: trees of problem classes around a known solution.

A formula's model is a solution x of A x = b that is not sparse enough for l1 minimisation. But if x
= X w for a known X and a much sparser w, then l1 finds w. The teacher designs easy problems from
which a student can learn such an X in stages. It needs a solution first, the witness, and the
problems contain every piece of it. So a curriculum demonstrates learning, and is no way to search.

`build.py` is the place to start. Numbers of sections, equations and lemmas are those of the paper
"Learning Trees of l0-Minimization Problems".
"""
