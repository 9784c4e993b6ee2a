"""The largest input that is accepted.

A header above a limit is refused before anything is allocated. Otherwise reading stops where the
limit is crossed. Gaps in the variable numbers cost nothing, except in a printed model, which lists
every declared variable. `convert` refuses to write DIMACS that would exceed MAX_VARIABLES.
"""

MAX_VARIABLES = 2**28 - 1
MAX_LITERALS = 2**31 - 1  # closing zeros count, so this bounds the clauses too
MAX_BYTES = 2**34  # of a formula's or a graph's text, after unpacking
# Of a solution, a witness or a certificate, after unpacking. It is held whole in memory, and a
# model of 90 million variables fits.
MAX_SOLUTION_BYTES = 2**30
MAX_MULTIPLIER_DIGITS = 100_000  # of a count's multiplier; printing it takes quadratic time
MAX_VERTICES = 10_000_000  # a colouring has a line for each, even for those that are on no edge
MAX_EDGES = 2**28  # as listed, with any repeats: 2 GB in memory
MAX_COLOURING_LITERALS = 250_000_000  # of a graph's CNF, which is built whole: 2 GB
