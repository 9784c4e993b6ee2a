"""`satl0.solve`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from satl0.formula.formula import FormulaLike, as_formula
from satl0.runtime.deadline import Deadline
from satl0.solving.answer import Answer
from satl0.solving.books import Books
from satl0.solving.options import Options
from satl0.solving.request import Request
from satl0.solving.steps import carry_out

Keywords = ParamSpec("Keywords")
Result = TypeVar("Result")


def with_keywords_of(
    declaration: Callable[Keywords, Options],
) -> Callable[
    [Callable[[FormulaLike, Options], Result]], Callable[Concatenate[FormulaLike, Keywords], Result]
]:
    """Let callers give the options as keywords, which `help` and type checkers then know."""

    def decorate(function: Callable[[FormulaLike, Options], Result]) -> Callable[..., Result]:
        @wraps(function)
        def call(formula: FormulaLike, *_none: Keywords.args, **keywords: Keywords.kwargs) -> Any:
            for word in keywords.keys() - signature.parameters.keys():
                known = ", ".join(list(signature.parameters)[1:])
                raise TypeError(f"{function.__name__}() has no keyword {word!r}; it takes {known}")
            return function(formula, declaration(*_none, **keywords))

        own = inspect.signature(function)
        declared = inspect.signature(declaration).parameters.values()
        signature = own.replace(parameters=[own.parameters["formula"], *declared])
        call.__signature__ = signature  # type: ignore[attr-defined]
        return call

    return decorate


@with_keywords_of(Options)
def solve(formula: FormulaLike, options: Options) -> Answer:
    """Solve a Formula, a PySAT CNF or a list of clauses, within `time` seconds.

    The keywords are the flags of `satl0 solve`. By default the engines find a witness and a new
    student is taught around it; `fast=True` returns the witness itself. If a proof or a student
    can't be written once the solve has begun, the error's `answer` holds the answer.

    `witness` is a list of literals or an Answer. `seed` is a number, a Generator or a RandomState.
    `student` is a student, a path, or a list of them. `time` is checked between library calls, so
    a very large formula may overrun it. `models="all"` keeps the whole list, and stops before that
    takes more than a few gigabytes; `satl0.models` has no such limit.
    """
    deadline, books = Deadline.after(options.time), Books()
    return carry_out(Request(as_formula(formula), options, deadline, books.story.append), books)
