"""DictionaryLearner beside scikit-learn's two learners: the time to reach an equal accuracy.

Ours runs with its defaults until it ends. Theirs is stopped as soon as it is accurate enough, or
at a time limit, and the time spent on watching it is not counted.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from sklearn.datasets import load_digits
from sklearn.decomposition import DictionaryLearning, MiniBatchDictionaryLearning

from satl0 import DictionaryLearner
from satl0.base.arrays import Array
from satl0.factor.greedy_codes import greedy_codes, unit_rows
from scripts.benchmarks.support import table, timed

ATOMS, FEATURES, SAMPLES, SPARSITY = 96, 64, 2000, 4
FOUND = 0.99  # the cosine at which an atom counts as found
MISSED = 0.05  # the goal on planted atoms: scikit-learn tends to stall just below this share
DIGITS_SPARSITY = 5
LIMITS = {DictionaryLearning: 9.0, MiniBatchDictionaryLearning: 5.0}  # seconds
WATCH_EVERY = 0.1  # seconds
SEEDS = range(3)


@dataclass(frozen=True)
class Task:
    name: str
    samples: Array
    loss: Callable[[Array], float]
    goal: float | None  # None: whatever ours reaches
    sparsity: int | None
    alpha: float  # scikit-learn's penalty, the best of a sweep on this data


class Stop(Exception):
    pass


def planted(name: str, values: Callable[[Array], Array], alpha: float) -> Task:
    """The loss is the share of the true atoms that were not found."""
    rng = np.random.default_rng(0)
    truth = unit_rows(rng.standard_normal((ATOMS, FEATURES)))
    support = rng.random((SAMPLES, ATOMS)).argsort(axis=1) < SPARSITY
    samples = (values(rng.standard_normal(support.shape)) * support) @ truth

    def missed(atoms: Array) -> float:
        return float(np.mean(np.abs(truth @ atoms.T).max(axis=1) < FOUND))

    return Task(name, samples, missed, MISSED, None, alpha)


def digits(alpha: float) -> Task:
    """The loss is the relative error on every fourth image, which no learner sees."""
    images = load_digits().data / 16
    unseen = np.arange(len(images)) % 4 == 0

    def error(atoms: Array) -> float:
        rebuilt = greedy_codes(atoms, images[unseen], DIGITS_SPARSITY).codes @ atoms
        return float(np.linalg.norm(rebuilt - images[unseen]) / np.linalg.norm(images[unseen]))

    return Task("digits", images[~unseen], error, None, DIGITS_SPARSITY, alpha)


def watch(kind: type, task: Task, goal: float, limit: float, **options: object) -> tuple:
    """The least loss, when it was reached, and how long the learner ran."""
    trace = [(np.inf, 0.0)]
    started = perf_counter()

    def look(state: dict) -> None:
        nonlocal started
        seconds = perf_counter() - started
        if seconds - trace[-1][1] >= WATCH_EVERY:
            trace.append((task.loss(unit_rows(state["dictionary"])), seconds))
            started = perf_counter() - seconds
            if trace[-1][0] <= goal or seconds > limit:
                raise Stop

    # Coordinate descent is its fastest coder, and only `look` may end the run.
    settings = {"alpha": task.alpha, "fit_algorithm": "cd", "max_iter": 10**6, "tol": 0}
    if kind is MiniBatchDictionaryLearning:
        settings |= {"batch_size": 48, "max_no_improvement": None}
    with suppress(Stop):
        kind(ATOMS, callback=look, random_state=0, **settings | options).fit(task.samples)
    return *min(trace), trace[-1][1]


def rows(task: Task) -> Iterator[list]:
    learners = [DictionaryLearner(ATOMS, sparsity=task.sparsity, random_state=s) for s in SEEDS]
    ours = float(np.median([timed(learner.fit, task.samples)[1] for learner in learners]))
    loss = max(task.loss(learner.components_) for learner in learners)
    yield [task.name, "DictionaryLearner", loss, ours, ""]
    goal = loss if task.goal is None else task.goal
    for kind, limit in LIMITS.items():
        least, when, ran = watch(kind, task, goal, limit)
        ratio = f"{when / ours:.1f}" if least <= goal else f"over {ran / ours:.0f}"
        yield [task.name, kind.__name__, least, when, ratio]


def main() -> None:
    warnings.simplefilter("ignore")  # coordinate descent warns of each inexact code
    tasks = [planted("signs", np.sign, 0.3), planted("Gaussian", np.positive, 0.3), digits(0.6)]
    heads = ["Data", "Learner", "Loss", "Seconds to that loss", "Time to the goal, ours = 1"]
    table(heads, (row for task in tasks for row in rows(task)))
