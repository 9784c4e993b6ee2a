"""SAT solving through sparse linear systems, curricula and a learnt l1 student."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

__all__ = [
    "Answer",
    "Curriculum",
    "DictionaryLearner",
    "Formula",
    "InputError",
    "Solver",
    "Student",
    "System",
    "build_curriculum",
    "check",
    "count",
    "covers",
    "fit",
    "learn",
    "mark",
    "models",
    "read",
    "solve",
    "to_system",
    "train",
]

if TYPE_CHECKING:
    from satl0.base.errors import InputError
    from satl0.checker.model import check
    from satl0.curriculum.marks import mark
    from satl0.curriculum.tree import Curriculum
    from satl0.factor.learner import DictionaryLearner
    from satl0.formats.read import read
    from satl0.formula.formula import Formula
    from satl0.incremental.solver import Solver
    from satl0.learning.loop import learn
    from satl0.reduction.system import System, to_system
    from satl0.solving.answer import Answer
    from satl0.solving.listing.count import count
    from satl0.solving.listing.streams import covers, models
    from satl0.solving.solve import solve
    from satl0.solving.teaching import build_curriculum
    from satl0.student.fit import fit
    from satl0.student.student import Student
    from satl0.student.train import train

# Names load on first use: NumPy and SciPy take longer to import than a small solve takes.
_HOMES = {
    "Answer": "solving.answer",
    "Curriculum": "curriculum.tree",
    "DictionaryLearner": "factor.learner",
    "Formula": "formula.formula",
    "InputError": "base.errors",
    "Solver": "incremental.solver",
    "Student": "student.student",
    "System": "reduction.system",
    "build_curriculum": "solving.teaching",
    "check": "checker.model",
    "count": "solving.listing.count",
    "covers": "solving.listing.streams",
    "fit": "student.fit",
    "mark": "curriculum.marks",
    "learn": "learning.loop",
    "models": "solving.listing.streams",
    "read": "formats.read",
    "solve": "solving.solve",
    "to_system": "reduction.system",
    "train": "student.train",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'satl0' has no attribute {name!r}")
    return getattr(import_module(f"satl0.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
