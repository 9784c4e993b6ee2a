"""Programs rely on these names. Add to the lists; never remove from them or reorder them."""

import inspect
import json
import shlex
import subprocess
import sys
from dataclasses import fields
from operator import attrgetter

import numpy as np
import pytest

import satl0
from satl0.cli import cli
from satl0.experiments.table_one import Column
from satl0.solving.options import CHOICES
from tests.helpers import EXAMPLES, ROOT, planted_3sat, run_cli

STORED = ROOT / "tests" / "stored" / "1"
SLOW_TO_LOAD = {"scipy", "matplotlib", "rich", "msgspec"}
PARAMETERS = {
    "DictionaryLearner": "n_components * sparsity max_iter tol random_state",
    "Formula": "clauses exactly_one variables warnings * at_most xor coloured names shown"
    " count_terms",
    "Solver": "name bootstrap_with use_timer kwargs * time seed",
    "build_curriculum": "system witness kind * fill depth samples seed columns",
    "check": "formula model",
    "colour": "graph colours * time jobs seed proof",
    "count": "formula * project assume time jobs",
    "covers": "options * secondary primary multiplicities assume time seed no_confirm jobs",
    "models": "formula * project assume time seed method no_cdcl no_confirm jobs",
    "fit": "A B columns noise * children seed",
    "mark": "curriculum student",
    "learn": "instances * time jobs seed student format mode strict relaxed progress "
    "on_skip on_note",
    "read": "path mode * format strict relaxed deadline",
    "solve": "formula * time seed method fast no_cdcl student assume models proof no_confirm "
    "curriculum fill depth samples factor l1 witness save_student proof_format columns "
    "jobs project core",
    "to_system": "formula",
    "train": "lessons * l1 factor scale accuracy brute_force seed deadline on_lesson jobs",
}
METHODS = {
    "Curriculum.draw": "problems * sparsity seed",
    "DictionaryLearner.fit": "X y",
    "DictionaryLearner.fit_transform": "X y",
    "DictionaryLearner.inverse_transform": "X",
    "DictionaryLearner.score": "X y",
    "DictionaryLearner.transform": "X",
    "Solver.add_atmost": "lits k weights no_return",
    "Solver.add_clause": "clause no_return",
    "Solver.add_xor_clause": "lits value",
    "Solver.append_formula": "formula no_return",
    "Solver.conf_budget": "budget",
    "Solver.configure": "parameters",
    "Solver.dec_budget": "budget",
    "Solver.enum_models": "assumptions projection",
    "Solver.new": "name bootstrap_with use_timer kwargs",
    "Solver.prop_budget": "budget",
    "Solver.propagate": "assumptions phase_saving",
    "Solver.set_phases": "literals hard",
    "Solver.solve": "assumptions * time",
    "Solver.solve_limited": "assumptions expect_interrupt * time",
    "Solver.start_mode": "warm",
}
# What the public functions return. Programs use these attributes, but don't import the classes.
RESULTS = {
    "mark": "depth samples validated recovered solved_by columns kernel kernel_exact child_kernel "
    "child_kernel_exact",
    "colour": "status colouring lower upper optimal lower_found_by lower_checked_by "
    "upper_found_by upper_checked_by l1 pieces reason stopped seconds colours found_by checked_by "
    "seen warnings proof",
    "count": "count complete found_by seconds projected reason stopped status digits multiplier",
    "models": "complete answer close __next__ __enter__",
    "fit": "A X noise samples validated solve save",
    "fit and solve": "x residual solved",
}
ATTRIBUTES = {
    "Answer": "status variables true_variables found_by witness_from checked_by reason seconds "
    "levels story proof learning_seconds listed complete student model models "
    "models_found_by stopped nodes root_problem chosen models_chosen complete_checked_by names "
    "core core_is_minimal core_checked_by",
    "Curriculum": "A root S kind fill witness_from depth lessons draw save load",
    "DictionaryLearner": "fit transform fit_transform inverse_transform score get_params "
    "set_params",
    "Formula": "clauses exactly_one variables warnings at_most xor coloured names shown",
    "InputError": "args",
    "Solver": "new delete add_clause add_atmost add_xor_clause append_formula solve solve_limited "
    "enum_models conf_budget prop_budget interrupt clear_interrupt propagate set_phases answer "
    "get_status get_model get_core nof_vars nof_clauses accum_stats time time_accum "
    "supports_atmost activate_atmost get_proof configure dec_budget start_mode",
    "Student": "witness_from save load",
    "solvers": "Solver SolverNames NoSuchSolverError CNFPlus IDPool cms_present ergo_present "
    "Cadical103 Cadical153 Cadical195 Cadical300 CryptoMinisat Ergo Gluecard3 Gluecard4 Glucose3 "
    "Glucose4 Glucose42 Kissat404 Lingeling MapleChrono MapleCM Maplesat Mergesat3 Minicard "
    "Minisat22 MinisatEP MinisatGH",
    "System": "A b variables formula encode decode",
}
READING = "--format --mode --strict --relaxed"
TEACHER = "--curriculum --fill --depth --samples --witness --columns"
SUITE = f"--solver --student --time --memory --cores --jobs --seed {READING}"
RANDOM = "-n --variables --ratio --seed --count -o --out"
PUZZLE = "-n --size --seed --count -o --out"
FAMILY = f"--blocks --patterns --new --family-seed {RANDOM}"
FLAGS = {
    "": "--version",
    "bench": f"{SUITE} --repeat --scheduler -o --out",
    "check": f"--assume {READING}",
    "colour": "--colours --colors --time --jobs --seed --json --proof --plot -q --quiet "
    "-n --no-model",
    "compare": SUITE,
    "convert": f"--assume --to -o --out --colours --colors {READING}",
    "count": f"--time --jobs --project --assume --json {READING}",
    "curriculum": f"-o --out --time --seed {TEACHER} {READING}",
    "generate": "",
    "generate 1in3": f"--planted --regular --signed --as-cnf {RANDOM}",
    "generate family-1in3": f"--as-cnf {FAMILY}",
    "generate family-3sat": f"--q {FAMILY}",
    "generate ksat": f"-k --width {RANDOM}",
    "generate langford": PUZZLE,
    "generate latin": f"--holes --balanced {PUZZLE}",
    "generate queens": PUZZLE,
    "generate planted": f"--q {RANDOM}",
    "inspect": f"--plot {READING}",
    "learn": f"-o --out --student --time --jobs --seed {READING}",
    "report": "-o --out --export --against",
    "reproduce": "--json --method --share --seed --steps --density --sampler",
    "solve": "--time --seed --json -q --quiet -v --verbose -n --no-model --fast --no-cdcl "
    "--student --method --assume --models --proof --no-confirm --factor --l1 --save-student "
    "--proof-format --jobs --project --core "
    f"{TEACHER} {READING}",
}


def commands(command=cli, name=""):
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}".strip())


def test_the_public_names():
    assert sorted(satl0.__all__) == sorted({*PARAMETERS, *ATTRIBUTES})


def parameters_of(function):
    parameters = inspect.signature(function).parameters.values()
    named = [p.name for p in parameters if p.kind == p.KEYWORD_ONLY]
    placed = [p.name for p in parameters if p.kind != p.KEYWORD_ONLY]
    return [*placed, *(["*"] if named else []), *named]


def attributes_of(kind):
    return {*dir(kind), *getattr(kind, "__annotations__", ())}


@pytest.mark.parametrize("name", PARAMETERS)
def test_parameters(name):
    assert parameters_of(getattr(satl0, name)) == PARAMETERS[name].split()


@pytest.mark.parametrize("name", METHODS)
def test_parameters_of_methods(name):
    assert parameters_of(attrgetter(name)(satl0)) == ["self", *METHODS[name].split()]


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_attributes(name):
    assert set(ATTRIBUTES[name].split()) <= attributes_of(getattr(satl0, name))


@pytest.fixture(scope="module")
def results():
    formula, model = planted_3sat(20, 60, 0)
    curriculum = satl0.build_curriculum(satl0.to_system(formula), model, kind="II")
    rng = np.random.default_rng(0)
    A, X = rng.normal(size=(30, 40)), np.kron(np.eye(20, 4), np.ones((2, 1)))
    B = A @ X[:, rng.integers(4, size=60)] * rng.normal(size=60)
    fitted = satl0.fit(A, B)
    with satl0.models(formula) as models:
        yield {
            "mark": satl0.mark(curriculum, satl0.train(curriculum.lessons()))[0],
            "colour": satl0.colour([(1, 2)]),
            "count": satl0.count(formula),
            "models": models,
            "fit": fitted,
            "fit and solve": fitted.solve(B),
        }


@pytest.mark.parametrize("call", RESULTS)
def test_attributes_of_results(results, call):
    assert set(RESULTS[call].split()) <= set(dir(results[call]))


def test_parameters_of_a_fitted_students_solve(results):
    assert parameters_of(results["fit"].solve) == ["B", "*", "noise"]


def test_attributes_of_a_learnt_dictionary():
    samples = np.random.default_rng(0).normal(size=(40, 4))
    learner = satl0.DictionaryLearner(4, sparsity=1, max_iter=1, random_state=0).fit(samples)
    assert {"components_", "sparsity_", "n_iter_", "n_features_in_"} <= set(vars(learner))


def test_flags():
    found = {
        name: {flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"}
        for name, command in commands()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}
    assert {name: " ".join(values) for name, values in CHOICES.items()} == {
        "method": "curriculum student counting decimation elimination l1 parity pieces projection "
        "search tabu walk cdcl",
        "curriculum": "I II III",
        "fill": "signs assignments",
        "factor": "l4 hebbian unbiased group",
        "proof_format": "drat certificate",
        "l1": "batch omp gradient highs cvxpy lstsq",
    }


def test_json_fields():
    answer = json.loads(run_cli("solve", "--json", "--models", 1, EXAMPLES / "1in3-sat.cnf").stdout)
    released = (
        "status model found_by witness_from checked_by seconds reason variables levels story "
        "learning_seconds proof models models_found_by complete"
    )
    added = "stopped root_problem argument chosen models_chosen complete_checked_by"
    assert set(released.split()) <= set(answer) <= {*released.split(), *added.split()}
    assert " ".join(answer["seconds"]) == "read witness solve check load total"
    assert " ".join(field.name for field in fields(Column)) == (
        "method curriculum depth m n p rank samples validated recovered trials seconds"
    )


def test_json_fields_of_a_count():
    count = json.loads(run_cli("count", "--json", EXAMPLES / "1in3-sat.cnf").stdout)
    assert " ".join(count) == (
        "status count complete found_by seconds checked_by projected reason stopped multiplier"
    )


@pytest.mark.parametrize("name", FLAGS)
def test_each_help_has_an_example_that_parses(name):
    lines = dict(commands())[name].help.partition("Example")[2].splitlines()[1:]
    examples = [part.strip() for line in lines for part in line.split("|") if part.strip()]
    assert any(example.startswith(f"satl0 {name}") for example in examples)
    for example in examples:
        command, words = cli, shlex.split(example)[1:]
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("satl0", words)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "scipy", "pysat"}),
        (["--version"], {"numpy", "scipy", "pysat"}),
        (["solve", "--help"], {"numpy", "scipy", "pysat"}),
        (["solve", "--fast", EXAMPLES / "3sat-unsat.cnf"], SLOW_TO_LOAD),
        (
            ["solve", "--fast", "--student", STORED / "family.npz", STORED / "member.cnf"],
            SLOW_TO_LOAD,
        ),
        (["solve", EXAMPLES / "3sat-sat.cnf"], {"cvxpy", "matplotlib", "rich"}),
    ],
)
def test_no_library_loads_before_it_is_needed(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "satl0", *arguments]
    report = subprocess.run(command, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in report.splitlines()}
    assert "click" in loaded
    assert not loaded & unwanted
