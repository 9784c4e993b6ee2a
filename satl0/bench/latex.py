"""summary.tex: the summary at the width of a paper's column. It needs no LaTeX package.

The table uses the rules of booktabs if that is loaded. A long one comes in parts, between which
LaTeX can break the page, so it should be input outside a float. Names are set literally, and a
character that pdfLaTeX lacks is shown by its code point, as in [U+6570].
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import groupby

from pylatexenc.latexencode import unicode_to_latex

from satl0.bench.score import OVERALL, Score
from satl0.bench.summary import summary_cells, summary_note
from satl0.bench.text import printable

_NUMBER_HEADS = ("cores", "solved", "SAT", "UNSAT", "PAR-2", "median")
_MOST_LINES = 40  # a tabular can't break across pages, so a longer table comes in parts
_LONGEST_WORD = 10  # characters that surely fit the names' column; a longer name may break

# Beyond these, many of pylatexenc's macros need a package or another font encoding.
_NEEDS_NO_PACKAGE = re.compile("[ -~\N{GREEK SMALL LETTER ALPHA}-ω\N{SCRIPT SMALL L}]")
# pylatexenc writes prose, in which these would turn into other characters.
_LITERALLY = {
    # In braces, these join no ligature and are no argument of the \\ before them.
    **{character: f"{{{character}}}" for character in "[]*-,"},
    "|": r"\textbar{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    '"': r"{\fontencoding{T1}\selectfont\textquotedbl}",
}
# LaTeX knows these, but its default font encoding lacks them.
_ONLY_IN_T1 = "ÐðÞþĐđŊŋ«»\N{OGONEK}\u2039\u203a\u201a\u201e\N{COMBINING OGONEK}"

_OPENING = r"""% \input this file. It uses the rules of booktabs if that package is loaded.
\begingroup\footnotesize\setlength{\tabcolsep}{2.5pt}\setlength{\parindent}{0pt}
\providecommand{\toprule}{\hline}\providecommand{\midrule}{\hline}
\providecommand{\bottomrule}{\hline}
% A character that this document can't set is shown by its code point.
\def\satlchar#1#2{\ifdefined\Umathchar#1\else
  \ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}
\edef\satlwidth{\the\dimexpr\ifdim\linewidth<3.3in \linewidth\else3.3in\fi\relax}"""


def latex_summary(scores: Sequence[Score], limit: str, alarms: int) -> str:
    cells = list(map(summary_cells, scores))
    heads = [head for head in _NUMBER_HEADS if any(row[head] for row in cells)]
    widest = [max((row[head] for row in cells), key=len) for head in heads]
    numbers = "r" * len(heads)
    lines = [
        _OPENING,
        "% The names get the width that the numbers leave.",
        rf"\sbox0{{\begin{{tabular}}{{{numbers}}}{_row(heads)} {_row(widest)}\end{{tabular}}}}",
        r"\edef\satlnames{\the\dimexpr\satlwidth-\wd0\relax}",
    ]
    for part in _parts(scores, heads):
        lines += [
            rf"\begin{{tabular*}}{{\satlwidth}}{{@{{\extracolsep{{\fill}}}}p{{\satlnames}}{numbers}@{{}}}}",
            r"\toprule",
            _row(["solver", *heads]),
            *part,
            r"\bottomrule",
            r"\end{tabular*}\par\vspace{4pt}",
        ]
    note = summary_note(scores, limit, alarms)
    lines += [rf"\parbox{{\satlwidth}}{{\raggedright {note}}}\par", r"\endgroup", ""]
    return "\n".join(lines)


def _parts(scores: Sequence[Score], heads: list[str]) -> list[list[str]]:
    """The lines of each tabular. A family is never split."""
    parts: list[list[str]] = [[]]
    filled = 0
    for family, members in groupby(scores, key=lambda score: score.family):
        lines, height = [r"\midrule"], 1
        if scores[0].family != OVERALL:
            title = rf"\raggedright\itshape {_name(family)}"
            lines.append(
                rf"\multicolumn{{{len(heads) + 1}}}{{@{{}}p{{\satlwidth}}@{{}}}}{{{title}}} \\"
            )
        for score in members:
            cells = summary_cells(score)
            counts = [f"{cells[kind]}~{kind}" for kind in ("taught", "unchecked") if cells[kind]]
            remark = rf" {{\scriptsize({', '.join(counts)})}}" if counts else ""
            name = rf"\raggedright\hangindent1em {_name(score.solver)}{remark}"
            lines.append(_row([name, *(cells[head] for head in heads)]))
            height += 1 + bool(counts) + len(score.solver) // _LONGEST_WORD  # at worst
        if filled and filled + height > _MOST_LINES:
            parts.append([])
            filled = 0
        parts[-1] += lines
        filled += height
    return parts


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _name(name: str) -> str:
    words = unicodedata.normalize("NFC", printable(name)).split(" ")
    return " ".join(
        (r"\allowbreak{}" if len(word) > _LONGEST_WORD else "").join(map(_character, word))
        for word in words
    )


def _character(character: str) -> str:
    if _NEEDS_NO_PACKAGE.match(character):
        return _LITERALLY.get(character) or unicode_to_latex(character)
    text = rf"\satlchar{{{character}}}{{{ord(character):04X}}}"
    if any(part in _ONLY_IN_T1 for part in unicodedata.normalize("NFD", character)):
        return rf"{{\fontencoding{{T1}}\selectfont{text}}}"
    return text
