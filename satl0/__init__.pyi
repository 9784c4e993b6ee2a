from . import solvers as solvers
from .base.errors import InputError as InputError
from .checker.model import check as check
from .curriculum.marks import mark as mark
from .curriculum.tree import Curriculum as Curriculum
from .factor.learner import DictionaryLearner as DictionaryLearner
from .formats.read import read as read
from .formula.formula import Formula as Formula
from .incremental.solver import Solver as Solver
from .learning.loop import learn as learn
from .reduction.system import System as System
from .reduction.system import to_system as to_system
from .solving.answer import Answer as Answer
from .solving.colouring.colour import colour as colour
from .solving.counts.count import count as count
from .solving.listing.streams import covers as covers
from .solving.listing.streams import models as models
from .solving.solve import solve as solve
from .solving.teaching import build_curriculum as build_curriculum
from .student.fit import fit as fit
from .student.student import Student as Student
from .student.train import train as train

__version__: str
