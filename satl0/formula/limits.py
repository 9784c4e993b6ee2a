"""The largest input that is accepted."""

MAX_VARIABLES = 2**28 - 1
MAX_LITERALS = 2**31 - 1  # closing zeros count, so this bounds the clauses too
MAX_BYTES = 2**34  # after unpacking
MAX_SOLUTION_BYTES = 2**30  # held whole in memory; a model of 90 million variables fits
MAX_MULTIPLIER_DIGITS = 100_000  # of a count's multiplier; printing it takes quadratic time
