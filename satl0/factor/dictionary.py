"""Learn a dictionary for codes of any size and unknown sparsity. Samples and atoms are rows.

1. The spectral start (`spectral.py`) and the Hebbian rule (`rules.py`), on whitened samples, bring
   most atoms near their place. They can't finish the work, because thresholding can't decode small
   codes or tell similar atoms apart.
2. Each round codes the samples greedily (`greedy_codes.py`), refits the atoms by least squares, and
   replaces those that are idle or fit badly (`replacement.py`). Unless the sparsity is given, it is
   estimated as the last greedy step at which the typical residual falls steeply.
3. Steps 1 and 2 use a random batch of `_SAMPLES_PER_ATOM` samples for each atom. If there are more
   samples, a few rounds on all of them refine the atoms.

Samples with a large mean go through steps 1 and 2 twice, the second time with the mean as an atom,
and the better result is kept. The second attempt ends early if it can't catch up.

A vector's *energy* is its squared length. A greedy step's *surprise* is how much it lowers the log
of the residual's energy, beyond what it would on noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from satl0.base.arrays import Array
from satl0.factor.greedy_codes import energies, greedy_codes, unit_rows
from satl0.factor.replacement import replace_poor_atoms
from satl0.factor.rules import hebbian_step
from satl0.factor.spectral import spectral_start, unit_columns
from satl0.factor.whiten import whiten

_SAMPLES_PER_ATOM = 40  # enough to find the atoms; any further samples only refine them
_START_SAMPLES_PER_ATOM = 10  # the spectral start's cost grows with samples times atoms
_START_SAMPLES = (500, 4000)  # the least and the most: fewer give poor pairs, more fill memory
# A mean with this share of a sample's energy is too large to come from atoms that are each used
# rarely, so it may be a constant offset.
_OFFSET = 0.4
# The second attempt is dropped if so many more rounds at its present rate wouldn't beat the first.
# That is generous, since the error falls more slowly with each round.
_ROUNDS_TO_CATCH_UP = 5
_HEBBIAN_ROUNDS = 20  # each costs a fraction of a round of greedy codes
# For the Hebbian rule, each sample is scaled so that its largest overlap with an atom is this. The
# rule's threshold then keeps the overlaps above two thirds of the largest.
_LARGEST_CODE = 0.75
# The first guess at the sparsity is one atom for so many dimensions, which is near the most that
# can be learnt.
_DIMENSIONS_PER_CODE = 10
_SPARE_STEPS = 3  # measured beyond the estimated sparsity, so that the estimate can grow
_CLIFF = 0.5  # a step with this much surprise has found a true atom
# A step counts towards the sparsity if it has this share of the best step's surprise. Weaker steps
# only make up for errors in the atoms.
_WEAKEST_STEP = 0.4
# If only the first step has any surprise, and this much, the sparsity is 1. That atom then leaves
# about a tenth of a sample's energy.
_LONE_ATOM = 2.0
_OUTLIER = 4  # times the median squared residual: such a sample is probably decoded wrongly
_RIDGE = 1e-4  # of an atom's energy, for atoms that are only ever used together
_OVERSHOOT = 1.4  # codes adapt to the old atoms, so the plain least-squares step falls short
_PATIENCE = 3  # rounds without progress: a replaced atom needs two to pay off
_EXACT = 1e-10  # of the samples' energy: single precision gets little further
_REFINEMENTS = 2  # rounds on all the samples; the first does most of the work


@dataclass(frozen=True)
class Learnt:
    atoms: Array
    sparsity: int
    rounds: int
    error: float  # the least mean squared residual of a round


def learn_dictionary(
    samples: Array, count: int, sparsity: int | None, rounds: int, tolerance: float, rng: Generator
) -> Learnt:
    """`count` unit atoms, from single-precision samples that are neither tiny nor huge."""
    batch = samples[rng.permutation(len(samples))[: _SAMPLES_PER_ATOM * count]]
    attempts: list[Learnt] = []
    for start in _starts(batch, count, rng):
        rival = attempts[0] if attempts else None
        if attempt := _alternate(start, batch, sparsity, rounds, tolerance, rng, rival):
            attempts.append(attempt)
    learnt = _best(attempts, batch)
    atoms = learnt.atoms
    if len(batch) < len(samples):
        for _ in range(_REFINEMENTS):
            atoms = _refine(atoms, samples, learnt.sparsity)
    return replace(learnt, atoms=atoms)


def spare_steps(atoms: Array, sparsity: int, wanted: int = _SPARE_STEPS) -> int:
    """How many greedy steps to take beyond an estimated sparsity, at most `wanted`.

    Steps end at half the dimension, since beyond that even wrong atoms would fit a sample well.
    """
    return max(0, min(wanted, min(atoms.shape) // 2 - sparsity))


def _starts(samples: Array, count: int, rng: Generator) -> Iterator[Array]:
    """One or two sets of atoms to start from. The second has a large mean as an atom of its own.

    Such a mean may be a constant offset, or may be part of every atom. Only learning both ways
    tells which.
    """
    yield _hebbian_start(samples, count, rng)
    mean = samples.mean(axis=0)
    centred = samples - mean
    if count > 1 and centred.any() and mean @ mean > _OFFSET * energies(samples).mean():
        yield unit_rows(np.vstack([mean, _hebbian_start(centred, count - 1, rng)]))


def _best(attempts: list[Learnt], samples: Array) -> Learnt:
    if len(attempts) == 1:
        return attempts[0]
    sparsity = max(attempt.sparsity for attempt in attempts)

    def error(attempt: Learnt) -> float:
        codes = greedy_codes(attempt.atoms, samples, sparsity).codes
        return energies(samples - codes @ attempt.atoms).sum()

    return min(attempts, key=error)


def _hebbian_start(samples: Array, count: int, rng: Generator) -> Array:
    colour, white = whiten(samples.T, count)
    white = unit_columns(white).astype(np.float32)
    white = np.ascontiguousarray(white[:, white.any(axis=0)])
    few = np.clip(_START_SAMPLES_PER_ATOM * count, *_START_SAMPLES)
    A = spectral_start(white[:, :few], count, rng)
    A = unit_columns(np.hstack([A, rng.standard_normal((len(A), count - A.shape[1]), np.float32)]))
    for _ in range(_HEBBIAN_ROUNDS):
        overlaps = A.T @ white
        scale = _LARGEST_CODE / np.maximum(np.abs(overlaps).max(axis=0), np.finfo(np.float32).eps)
        overlaps *= scale
        A = hebbian_step(A, white * scale, overlaps)
    return unit_rows((colour @ A).T)


def _alternate(
    atoms: Array,
    samples: Array,
    given: int | None,
    rounds: int,
    tolerance: float,
    rng: Generator,
    rival: Learnt | None,
) -> Learnt | None:
    """Code, refit and replace poor atoms until the error stalls, and keep the best round.

    Gives None as soon as the error falls too slowly to get below the rival's.
    """
    guess = max(3, min(atoms.shape) // _DIMENSIONS_PER_CODE)
    sparsity = given or 1 + spare_steps(atoms, 1, guess - 1)
    exact = _EXACT * energies(samples).mean()
    least_errors: dict[int, float] = {}  # errors compare only at equal sparsity
    best: dict[int, Array] = {}
    done = stalled = 0
    while True:
        coding = greedy_codes(
            atoms, samples, sparsity, 0 if given else spare_steps(atoms, sparsity)
        )
        residuals = samples - coding.codes @ atoms
        error, least = energies(residuals).mean(), least_errors.get(sparsity, np.inf)
        atoms = _refit(atoms, coding.codes, residuals)
        if error < least:
            least_errors[sparsity], best[sparsity] = error, atoms
        stalled = 0 if error < (1 - tolerance) * least else stalled + 1
        estimate = given or _estimate_sparsity(coding.surprise, sparsity)
        done += 1
        if done == rounds or stalled == _PATIENCE or (error < exact and estimate == sparsity):
            return Learnt(best[sparsity], sparsity, done, least_errors[sparsity])
        if rival and rival.sparsity == sparsity == estimate and error < least < np.inf:
            hoped_for = error * (error / least) ** _ROUNDS_TO_CATCH_UP
            if hoped_for > rival.error:
                return None
        atoms = replace_poor_atoms(atoms, coding.codes, samples - coding.codes @ atoms, rng)
        sparsity = estimate


def _estimate_sparsity(surprise: Array, guess: int) -> int:
    """The last step before the typical sample's residual stops falling steeply."""
    typical = np.median(surprise, axis=1)
    peak = typical[1:].max(initial=0)  # the first step may only take away an offset
    if peak > _CLIFF:
        return 1 + int(np.flatnonzero(typical >= _WEAKEST_STEP * peak)[-1])
    if peak == 0:
        return 1 if typical[0] > _LONE_ATOM else guess
    return max(guess, 1 + int(np.flatnonzero(typical > 0)[-1]))


def _refine(atoms: Array, samples: Array, sparsity: int) -> Array:
    """Average the step over batches, so that the codes of all the samples are never held."""
    batches = np.array_split(samples, -(-len(samples) // (_SAMPLES_PER_ATOM * len(atoms))))
    total = np.zeros_like(atoms)
    for batch in batches:
        codes = greedy_codes(atoms, batch, sparsity).codes
        total += _refit(atoms, codes, batch - codes @ atoms, overshoot=1)
    return unit_rows(total)


def _refit(atoms: Array, codes: Array, residuals: Array, overshoot: float = _OVERSHOOT) -> Array:
    """A least-squares step, in which samples that were decoded wrongly count for little."""
    errors = energies(residuals)
    usual = _OUTLIER * np.median(errors) + _EXACT
    weighted = codes.T * (usual / np.maximum(errors, usual))
    gram = (weighted @ codes).astype(np.float64)
    gram += np.diag(_RIDGE * gram.diagonal() + (gram.diagonal() == 0))  # an unused atom stays put
    step = np.linalg.solve(gram, weighted @ residuals)
    return unit_rows(atoms + overshoot * step).astype(atoms.dtype)
