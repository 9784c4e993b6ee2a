"""From a finding on the decoded formula to one on the formula as it was written.

A model gets values for the auxiliary variables from MiniSat. A certificate gets the steps that
derive the bounds which it uses. Either is then checked against the original clauses.
"""

import numpy as np

from satl0.base.arrays import Array
from satl0.base.wording import counted
from satl0.cdcl.adapter import MINISAT, MiniSat
from satl0.checker.certificate import lemma_error
from satl0.checker.usage import trimmed
from satl0.formula.formula import Formula
from satl0.proof.certificate import Certificate
from satl0.proof.finding import Finding, Model
from satl0.runtime.deadline import Deadline
from satl0.structure.bounds.decoding import Decoding


def lifted(finding: Finding, decoding: Decoding, deadline: Deadline) -> Finding | None:
    """None if it doesn't carry over, as when an encoding forbids more than its bound does."""
    evidence = finding.evidence
    if isinstance(evidence, Model):
        if (true := _extended(evidence.true_variables, decoding, deadline)) is None:
            return None
        evidence = Model(true)
    elif isinstance(evidence, Certificate):
        used, evidence = trimmed(decoding.derived, evidence, deadline)
        evidence = Certificate([*decoding.steps_for(used), *evidence.steps])
    elif not is_proved(decoding, deadline):
        return None
    seen = _seen(decoding, has_model=isinstance(evidence, Model))
    return finding._replace(evidence=evidence, seen=(*seen, *finding.seen))


def is_proved(decoding: Decoding, deadline: Deadline) -> bool:
    """An UNSAT with no certificate may stay unconfirmed, so the bounds behind it are checked."""
    derived = decoding.derived
    steps = decoding.steps_for(np.ones(derived.constraints, bool))
    return lemma_error(decoding.suspects.source, steps, derived.blocks, deadline) is None


def _extended(true: Array, decoding: Decoding, deadline: Deadline) -> Array | None:
    """Keep the engine's values, and give the auxiliaries and the idle switches theirs."""
    decided, off = decoding.derived.used, decoding.suspects.switches.off
    true = np.append(true[np.isin(true, decided)], off[off > 0])
    encodings = Formula(decoding.encodings)
    used = encodings.used
    given = np.flatnonzero(np.isin(used, decided))
    with MiniSat(MINISAT) as solver:
        values = np.where(np.isin(used[given], true), given + 1, -given - 1)
        solver.add_clauses([literal] for literal in values.tolist())
        solver.add_clauses(deadline.watching(encodings.dense.clauses))
        # Only a modulo totalizer's carries are left to guess, which takes few conflicts.
        if not solver.solve([], conflicts=1 + encodings.constraints):
            return None
        model = np.array(solver.model(), int)
    return np.union1d(true, used[model[model > 0] - 1])


def _seen(decoding: Decoding, has_model: bool) -> list[str]:
    if not decoding.found:
        return []
    clauses = counted(
        sum(len(run.shape.widths) + len(run.shape.false) for run, _ in decoding.found), "clauses"
    )
    line = f"{clauses} encode {counted(len(decoding.found), 'bounds')}"
    return [f"{line}; MiniSat set their auxiliary variables" if has_model else line]
