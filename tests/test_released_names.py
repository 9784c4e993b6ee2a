"""What release 0.1.0 documented keeps its import path, and takes every call that it took then.

The tables are that release's signatures, so never edit them. A trailing = marks a default, and
the parameters after * are given by keyword.
"""

from dataclasses import fields, is_dataclass
from inspect import Parameter, signature
from pkgutil import resolve_name

import pytest

import satl0
from tests.helpers import planted_3sat

PAPERS_PAGE = {
    "sparse.omp.omp": "M B integral deadline",
    "sparse.diagnostics.rip_lower_bound": "M order trials= seed=",
    "sparse.diagnostics.has_nsp": "M order",
    "student.solvers.solve_with_knowledge": "A X B l1= integral= deadline=",
    "sparse.l1.minimise_l1": "M B solver= * integral= deadline=",
    "sparse.diagnostics.stable_rank": "M",
    "sparse.diagnostics.rank": "M",
    "sparse.diagnostics.coherence": "M",
    "student.train.train": (
        "lessons * l1= factor= scale= accuracy= brute_force= seed= deadline= on_lesson="
    ),
    "student.solvers.solve_leaf": "C D B",
    "sparse.brute_force.sparsest": "A B most deadline=",
    "curriculum.build.grow": "leaves depth codes blocks=",
    "curriculum.learnable.conditions": "curriculum",
    "factor.scale.normalise": "X A",
    "factor.scale.snap": "X",
    "curriculum.general.curriculum_one": (
        "A x * depth= columns= balance= samples= sparsity= seed="
    ),
    "curriculum.general.extend": "curriculum * depth= columns= samples= seed=",
    "curriculum.precondition.preconditioner": "A S",
    "reduction.system.to_system": "formula",
    "curriculum.build.curriculum_around": (
        "A x kind= * fill= depth= leaves= blocks= columns= samples= sparsity= seed= deadline="
    ),
    "sparse.gradient.gradient": "M B integral deadline",
    "student.grade.grade": "lesson Y accuracy=",
    "factor.l4.l4": "samples rng",
    "factor.l4.l4_refit": "samples rng",
    "experiments.table_one.reproduce": "methods= seed= share= on_run=",
    "reduction.one_in_three.to_one_in_three": "formula",
    "factor.group.group": "samples rng",
    "engines.familiar.misfit": "task X",
    "learning.learn": (
        "instances * time= jobs= seed= student= mode= strict= relaxed= progress= on_skip="
    ),
    "factor.spectral.spectral_start": "B atoms rng step= deadline=",
    "factor.spectral.oja_step": "B weights V",
    "factor.rules.threshold": "X",
    "factor.rules.hebbian_rule": "A B",
    "factor.rules.unbiased_rule": "A B",
    "factor.rules.olshausen_field_rule": "A B",
    "factor.rules.learn_online": "rule A batches",
    "factor.neural.hebbian": "samples rng",
    "factor.neural.unbiased": "samples rng",
}
PYTHON_PAGE = {
    "Answer": (
        "status variables= true_variables= found_by= witness_from= checked_by= reason= seconds="
        " levels= story= proof= learning_seconds= listed= complete= student="
    ),
    "Curriculum": "A root S kind fill= witness_from=",
    "Formula": "clauses= exactly_one= variables= warnings=",
    "System": "A b variables formula reduction",
    "build_curriculum": "system witness kind= * fill= depth= samples= seed=",
    "check": "formula model",
    "learn": "instances * time= jobs= seed= student= mode= strict= relaxed= progress= on_skip=",
    "read": "path mode= * strict= relaxed= deadline=",
    "solve": (
        "formula * time= seed= method= fast= no_cdcl= student= assume= models= proof= "
        "no_confirm= curriculum= fill= depth= samples= factor= l1= witness="
    ),
    "to_system": "formula",
    "train": "lessons * l1= factor= scale= accuracy= brute_force= seed= deadline= on_lesson=",
    "factor.samples.Samples": "Y columns sparsity blocks= discrete= knowledge= codes= deadline=",
    "factor.scale.same_columns": "X other",
    "generate.family.family_1in3": "rng variables ratio blocks patterns new family_seed",
}
METHODS = {
    "Curriculum.lessons": "* hand_over_leaves= precondition=",
    "Curriculum.save": "path",
    "Curriculum.load": "path",
    "Student.save": "path",
    "Student.load": "path",
    "System.encode": "true_variables",
    "System.decode": "x",
}
FIELDS = {
    "Answer": "status model models found_by witness_from checked_by levels student",
    "factor.samples.Samples": "Y columns sparsity knowledge codes",
    "Formula": "clauses exactly_one variables warnings",
}
GATHERING = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def find(name):
    module, _, attribute = f"satl0.{name}".rpartition(".")
    return resolve_name(f"{module}:{attribute}")


def breaks(released, function):
    """The ways in which a call that suited the released signature could fail."""
    today = {name: p for name, p in signature(function).parameters.items() if name != "self"}
    words = released.split()
    names = [word.rstrip("=") for word in words]
    by_position = names[: names.index("*")] if "*" in names else names
    positions = [name for name, p in today.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
    if positions[: len(by_position)] != by_position:
        yield "the order has changed"
    for name in names:
        if name != "*" and name not in today:
            yield f"{name} is gone"
    for name, p in today.items():
        if p.default is p.empty and p.kind not in GATHERING and name not in words:
            yield f"{name} needs a default"


@pytest.mark.parametrize(("name", "released"), (PAPERS_PAGE | PYTHON_PAGE).items())
def test_functions_and_classes_take_the_released_calls(name, released):
    assert list(breaks(released, find(name))) == []


@pytest.mark.parametrize(("name", "released"), METHODS.items())
def test_methods_take_the_released_calls(name, released):
    assert list(breaks(released, resolve_name(f"satl0:{name}"))) == []


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda a, b=0, new=0, *, c=0, newer=0: None, []),
        (lambda a, new=0, b=0, *, c=0: None, ["the order has changed"]),
        (lambda a, *, b=0, c=0: None, ["the order has changed"]),
        (lambda a, b=0: None, ["c is gone"]),
        (lambda a, b, *, c=0: None, ["b needs a default"]),
        (lambda a, b=0, *, c=0, new: None, ["new needs a default"]),
    ],
)
def test_only_an_optional_addition_is_compatible(function, expected):
    assert list(breaks("a b= * c=", function)) == expected


@pytest.mark.parametrize(("name", "released"), FIELDS.items())
def test_records_keep_their_fields(name, released):
    record = find(name)
    assert is_dataclass(record)
    assert set(released.split()) <= {*dir(record), *(field.name for field in fields(record))}


def test_the_pipeline_keeps_its_attributes():
    formula, model = planted_3sat(20, 60, 0)
    system = satl0.to_system(formula)
    assert system.A.shape[0] == len(system.b)
    curriculum = satl0.build_curriculum(system, model, kind="II")
    student = satl0.train(curriculum.lessons())
    assert isinstance(student, satl0.Student)
    assert student.X.shape == curriculum.root.X.shape
    for root in (curriculum.root, student.root):
        assert [node for depth, node in root.walk() if depth == 1] == list(root.children)


def test_bad_input_is_a_value_error():
    assert issubclass(satl0.InputError, ValueError)
