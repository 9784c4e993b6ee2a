"""The file formats of a formula. Loads no NumPy: a reader or a writer is imported on first use."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, BinaryIO, NamedTuple, TextIO, cast

from satl0.base.errors import InputError, OptionError
from satl0.base.files import COMPRESSED_SUFFIXES
from satl0.runtime.deadline import Deadline
from satl0.runtime.loading import load

if TYPE_CHECKING:
    from satl0.formula.formula import Formula


class Reading(NamedTuple):
    """What a reader is told besides the text. `satl0.read` explains the options."""

    name: str  # of the source, for messages
    mode: str | None
    strict: bool
    relaxed: bool
    deadline: Deadline

    def refuse_if_strict(self, warnings: Sequence[str]) -> None:
        if self.strict and warnings:
            raise InputError(f"{warnings[0]} (an error under --strict)")


Reader = Callable[[TextIO, Reading], "Formula"]
Writer = Callable[["Formula", BinaryIO], None]


class Format(NamedTuple):
    """A home says where a function is, as `module:function` with a module of this package."""

    suffixes: tuple[str, ...]
    reader_home: str
    writer_home: str

    def reader(self) -> Reader:
        return cast(Reader, load(f"{__package__}.{self.reader_home}"))

    def writer(self) -> Writer:
        return cast(Writer, load(f"{__package__}.{self.writer_home}"))


FORMATS = {
    "dimacs": Format(
        (".cnf", ".dimacs", ".1in3", ".cnf+", ".cnfp", ".knf", ".xnf"),
        "dimacs:read_dimacs",
        "write:write_dimacs",
    ),
    "dlx": Format((".dlx",), "dlx:read_dlx", "write_dlx:write_dlx"),
}
DEFAULT_FORMAT = "dimacs"  # of standard input, and of any name that has no suffix of a format


def require_format(name: str | None) -> None:
    if name not in (None, *FORMATS):
        raise OptionError(f"format must be {' or '.join(map(repr, FORMATS))}, not {name!r}")


def refuse_strict_with_relaxed(strict: bool, relaxed: bool) -> None:
    if strict and relaxed:
        raise OptionError("--strict and --relaxed contradict each other; choose one")


def format_by_suffix(file_name: str) -> str | None:
    """The format that a name such as `a.cnf` or `A.CNF.gz` stands for, if any."""
    for name, entry in FORMATS.items():
        endings = (own + packed for own in entry.suffixes for packed in ("", *COMPRESSED_SUFFIXES))
        if file_name.lower().endswith(tuple(endings)):
            return name
    return None


def suffixes_in_words() -> str:
    """Every format's suffixes, for a message: ".a, .b or .c"."""
    *others, last = (suffix for entry in FORMATS.values() for suffix in entry.suffixes)
    return f"{', '.join(others)} or {last}"
