"""What a row of a DIMACS file means. Loads no NumPy, so that `--help` can list the modes."""

# A mode is the word after `p` in a header, and a value of `--mode`. Each stands for the member of
# `formula.blocks.Kind` with this name.
MODES = {"cnf": "CLAUSE", "1in3": "EXACTLY_ONE"}
DEFAULT_MODE = "cnf"
# Headers that announce XOR or cardinality lines. The other rows under them are clauses.
EXTENDED_HEADERS = ("cnf+", "knf", "xnf")
