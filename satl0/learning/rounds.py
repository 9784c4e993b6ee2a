"""Solve a family's members in rounds: by the engines, cheapest first, or by the patterns so far.

1. Every member gets a short walk.
2. Those still open get a short search by all engines, and later a long one (`members.py`). They go
   in batches of one density, the densest first. If a whole batch fails, the other members of that
   density skip that effort.
3. Between batches, once there are clearly more models than last time, the models are factored. If
   the patterns describe held-out models well enough, every open member is tried with them.

A model found with the patterns can improve them in turn, so steps 2 and 3 repeat until neither has
anything new to try.
"""

from collections.abc import Callable
from functools import partial

from satl0.base.progress import Progress
from satl0.learning.family import Family
from satl0.learning.held_out import (
    FEWEST_MODELS,
    LEAST_BITS_SAVED,
    MODELS_PER_HELD_OUT,
    learn_and_test,
)
from satl0.learning.members import LONG_SEARCH, SHORT_SEARCH, SHORT_WALK, Member
from satl0.runtime.cores import each_in_threads
from satl0.runtime.deadline import Deadline

_GOOD_BITS_SAVED = 0.6  # with patterns this good, a few more models aren't worth long searches
_GROWTH_TO_FACTOR_AGAIN = 1.25  # fewer new models would give much the same patterns
_BATCH = 8  # searches that may all fail before similar members are spared the same effort


def solve_members(
    family: Family, seed: int, jobs: int, deadline: Deadline, progress: Progress
) -> None:
    """Until no member is open, nothing is left to try, or the time is up."""

    def attempt(members: list[Member], how: Callable[[Member], None]) -> None:
        for _ in each_in_threads(how, members, jobs):
            done = len(family.members) - len(family.still_open())
            progress("solving", done, len(family.members))

    factored, most_effort = 0, LONG_SEARCH
    while not deadline.passed and (left := family.still_open()):
        batch = _next_batch([member for member in left if member.effort <= most_effort])
        models = family.models()
        if _worth_factoring(len(models), factored, batch):
            factored = len(models)
            X, saved = learn_and_test(models, len(models) // MODELS_PER_HELD_OUT)
            if saved >= LEAST_BITS_SAVED:
                attempt(left, partial(Member.try_patterns, X=X, seed=seed, deadline=deadline))
            if saved >= _GOOD_BITS_SAVED:
                most_effort = SHORT_SEARCH
        elif batch:
            effort, density = batch[0].effort, batch[0].density
            attempt(batch, partial(Member.try_engines, seed=seed, deadline=deadline))
            if all(member.is_open for member in batch):  # similar members would fail too
                for member in _alike(left, effort, density):
                    member.effort += 1
        else:
            return


def _worth_factoring(models: int, factored: int, batch: list[Member]) -> bool:
    """Once there are clearly more models than were `factored`, or the engines have no work left."""
    if models < FEWEST_MODELS:
        return False
    if not batch:
        return models > factored
    if batch[0].effort == SHORT_WALK:  # those are cheap, and bring more models
        return False
    return models >= _GROWTH_TO_FACTOR_AGAIN * factored


def _next_batch(members: list[Member]) -> list[Member]:
    """All that haven't had their short walk, or else a few of the likeliest."""
    queue = sorted(members, key=lambda member: (member.effort, -member.density))
    if not queue:
        return []
    first = queue[0]
    if first.effort == SHORT_WALK:
        return [member for member in queue if member.effort == SHORT_WALK]
    return _alike(queue, first.effort, first.density)[:_BATCH]


def _alike(members: list[Member], effort: int, density: float) -> list[Member]:
    return [member for member in members if member.effort == effort and member.density == density]
