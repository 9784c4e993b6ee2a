"""The largest input that is accepted."""

MAX_VARIABLES = 2**28 - 1
MAX_LITERALS = 2**31 - 1  # closing zeros count, so this bounds the clauses too
MAX_BYTES = 2**34  # after unpacking
MAX_SOLUTION_BYTES = 2**30  # held whole in memory; a model of 90 million variables fits
MAX_MULTIPLIER_DIGITS = 100_000  # of a count's multiplier; printing it takes quadratic time
MAX_VERTICES = 10_000_000  # a colouring has a line for each, even for those that are on no edge
MAX_EDGES = 2**28  # as listed, with any repeats: 2 GB in memory
MAX_COLOURING_LITERALS = 250_000_000  # of a graph's CNF, which is built whole: 2 GB
