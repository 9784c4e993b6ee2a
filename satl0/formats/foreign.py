"""Say what a DIMACS line is, when it is none that satl0 reads.

Many related formats are almost DIMACS, and their weights or quantifiers would otherwise give only
"not an integer". _FORMATS lists those that are refused by name.
"""

import re

IF_DLX = "if this is a DLX file, add --format dlx"
MATRIX_GIVEN = (
    "this looks like a 0/1 matrix, not DIMACS; "
    "for each row, write the numbers of the columns that hold a 1, and then 0"
)
MINIEXACT_BRACKETS = (
    "this is miniexact's own format, with items in '< >' and options that end in ';', "
    "which satl0 does not read; write the problem in Knuth's DLX format"
)
MINIEXACT_NUMBERS = (
    "this is miniexact's numbered format ('p xc' or 'p xcc'), which satl0 does not read; "
    "write the problem in Knuth's DLX format"
)
WCNF = "WCNF (weighted MaxSAT)"
GRAPH_HEADER = r"p\s+(?:edges?|col)\b"
GRAPH_GIVEN = (
    "this is a DIMACS graph, not a formula; use 'satl0 colour', "
    "or make a formula with 'satl0 convert --colours K --to cnf'"
)

_LONGEST_QUOTE = 30  # characters of the file in a message
_BIT = r"[01](?:\.0*(?:e\+0+)?)?"
_MATRIX_ROW = rf"[\[\s]*{_BIT}(?:[,;\s]+{_BIT})+[\],;\s]*"
# How a line of each related format begins.
_FORMATS = {
    r"p\s+wcnf\b|h\s+-?\d": WCNF,
    r"p\s+(wknf|wcard)\b": "a weighted form of KNF",
    r"p\s+w?pcnf\b|vp\s+\d": "the Model Counting Competition's format of 2020 ('p pcnf', 'vp')",
    r"g\s+-?\d": "a 'g' line (a guarded cardinality constraint)",
    r"[ae]\s+\d": "QDIMACS (quantified variables)",
    r"d\s+-?\d": "a 'd' line (a proof's deletion, or DQDIMACS)",
    r"b\s+-?\d.*\s0\s+-?\d": "a 'b' line (CryptoMiniSat's BNN constraint)",
    r"w\s+-?\d+\s*\*": "a weighted constraint (pseudo-Boolean)",
    r"w\s+-?\d+\s+[-\d.]": "a 'w' line (a weight for counting)",
    r"p\s+inccnf\b": "iCNF (incremental)",
    r"p\s+gcnf\b|\{\d+\}": "GCNF (grouped clauses)",
    r"p\s+dnf\b": "DNF (a disjunction of terms)",
    r"p\s+sat[ex]*\b": "DIMACS's format for formulas that are not in CNF ('p sat')",
    r"\*\s*#variable|min:": "OPB (pseudo-Boolean)",
}


def not_read(name: str) -> str:
    return f"this is {name}, which satl0 does not read"


def other_format(line: str, mode: str | None = None) -> str | None:
    """The error for a line that begins like one of a related format. `mode` is the header's."""
    if re.match(r"p\s+xcc?\s+\d", line, re.IGNORECASE):
        return MINIEXACT_NUMBERS
    if re.match(GRAPH_HEADER, line, re.IGNORECASE):
        return GRAPH_GIVEN
    if mode == "knf" and re.match(r"e\s+-?\d", line, re.IGNORECASE):
        return not_read("an 'e' line (an extension of KNF)")
    for pattern, name in _FORMATS.items():
        if re.match(pattern, line, re.IGNORECASE):
            return not_read(name)
    return None


def what_is_wrong(before: str, words: str, mode: str | None) -> str:
    """`words` are the rest of a line from its first character that is no number.

    `mode` is the header's, and None if there was no header before this line.
    """
    opens_line = not before.strip()
    if opens_line and (cause := other_format(words, mode)):
        return cause
    if opens_line and mode is None and words.startswith("<"):
        return MINIEXACT_BRACKETS
    if re.fullmatch(_MATRIX_ROW, before + words):
        return MATRIX_GIVEN
    if "\0" in words:
        return "binary data or UTF-16; save the formula as plain UTF-8 text"
    if opens_line and re.match(r"[pP]\s", words):
        return f"bad header {shortened(words)!r}; expected 'p cnf VARIABLES CLAUSES'"
    if "=" in before and words.rstrip() == ";":
        return not_read("OPB (pseudo-Boolean)")
    if comparison := re.match(r"([<>!=≤≥≠]+)\s*[-+]?\d+", words):
        return f"a bound takes '<=', '>=' or '=', and not {comparison[1]!r}"
    leading_digits = before.split()[-1] if before[-1:].strip() else ""  # the 12 of "12ab"
    word = leading_digits + words.split()[0]
    cause = f"{shortened(word)!r} is not an integer; comment lines start with 'c'"
    return f"{cause}; {IF_DLX}" if mode is None else cause


def not_a_graph(line: str) -> str:
    """The error for a line that has no place in a DIMACS graph."""
    quote = repr(shortened(line))
    if "\0" in line:
        return "binary data or UTF-16; save the graph as plain UTF-8 text"
    if re.match(r"p\s*(cnf|1in3|knf|xnf)\b|-?\d[-\d\s]*\s-?\d+\s+0$", line, re.IGNORECASE):
        return "this is a formula, not a graph; use 'satl0 solve'"
    if re.match(r"[pP]\s", line):
        return f"bad header {quote}; expected 'p edge VERTICES EDGES'"
    if re.match(r"[fF]\s+\d", line):
        return not_read("an 'f' line (the colours that a vertex may have)")
    return f"cannot read {quote}; an edge is 'e VERTEX VERTEX', and comment lines start with 'c'"


def malformed_number(word: str) -> str:
    """The error for a run of digits and signs that is no integer."""
    cause = f"{word!r} is not an integer"
    if re.fullmatch(r"-?\d+(\+-?\d+)+", word):
        return f"{cause}; satl0 does not read XNF whose clauses hold sums"
    return cause


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - len("...")] + "..."
