"""Read a file that may hold a formula or a graph. Its header says which."""

import re

from satl0.base.opening import Source, open_text_with_start
from satl0.formats.foreign import GRAPH_HEADER
from satl0.formats.read import reader_for
from satl0.formula.formula import Formula
from satl0.formula.graph import Graph
from satl0.runtime.deadline import NEVER

_COMMENTS_THEN_GRAPH = re.compile(rf"(?:\s|c[^\r\n]*+)*+{GRAPH_HEADER}", re.IGNORECASE)


def read_formula_or_graph(
    path: Source, mode: str | None, *, format: str | None, strict: bool, relaxed: bool
) -> Formula | Graph:
    """The options are those of `satl0.read`. A `mode` or a `format` asks for a formula."""
    reader, reading = reader_for(path, mode, format, strict, relaxed, NEVER)
    with open_text_with_start(path) as (text, start):
        if mode or format or not _COMMENTS_THEN_GRAPH.match(start):
            return reader(text, reading)
        from satl0.formats.graph import parse_graph

        return parse_graph(text, reading)
