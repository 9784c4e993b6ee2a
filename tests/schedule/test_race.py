"""The race, with made-up engines where that shows a rule more plainly than real ones do."""

import threading
from itertools import combinations, islice, repeat

import numpy as np
import pytest

import satl0
from satl0.base.errors import OutOfTime
from satl0.base.status import Status, Stop
from satl0.checker.verify import verify
from satl0.engines.table import ENGINES, engines_for
from satl0.proof.finding import Finding, Lemmas, Model, found_model, gave_up
from satl0.runtime.background import in_background
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import SLICE
from satl0.schedule.engine import Engine
from satl0.schedule.head_start import HeadStart
from satl0.schedule.policy import BRIEF, FAVOURITE, LONG_SHOT
from satl0.schedule.race import race
from satl0.schedule.task import Task
from tests.helpers import raced

pytestmark = pytest.mark.usefixtures("nothing_is_left_running")

ANY = satl0.Formula([[1, 2]])
TWO_XORS = satl0.Formula(xor=[[1, 2, 3], [2, 3, 4]])


def working(name, promise, log, turns=None, result=None):
    """An engine that notes each of its turns, and after so many gives up or has a result."""

    def search(_task):
        for _ in islice(repeat(None), turns):
            yield SLICE
            log.append(name)
        return result or gave_up(f"{name} had no luck")

    return Engine(name, search, promise=lambda _: promise)


def until_cancelled():
    stop = threading.Event()
    return in_background(stop.wait, stop.set)


def test_a_new_engine_is_one_row_and_cannot_take_another_name(monkeypatch):
    def impostor(task):
        return Finding(Status.SAT, "cdcl", Model(np.array([2])), exhaustive=True)
        yield

    monkeypatch.setitem(ENGINES, "new", Engine("new", impostor, promise=lambda _: FAVOURITE))
    assert satl0.solve([[2], [1, 2]], fast=True, no_cdcl=True).found_by == "new"
    assert not race(Task(ANY), engines_for("new")).exhaustive


def test_an_engine_that_does_not_apply_runs_only_if_it_insists():
    engine = working("shy", None, [], 1, found_model(np.array([1])))
    assert race(Task(ANY), [engine]).status == Status.UNKNOWN
    assert race(Task(ANY), [engine.insisting()]).found_by == "shy"


def test_a_favourite_goes_first_and_a_long_shot_gets_few_turns_but_some():
    log = []
    done = found_model(np.array([1]))
    engines = [working("long", LONG_SHOT, log), working("brief", BRIEF, log)]
    race(Task(ANY), [*engines, working("favourite", FAVOURITE, log, 1000, done)])
    assert log[0] == "favourite"
    assert 0 < log.count("long") < 200 and 800 < log.count("brief") <= 1000


def test_a_general_engine_is_at_work_before_any_other_has_looked():
    log = []

    def general(_task):
        log.append("at work")
        yield SLICE
        return found_model(np.array([1]))

    curious = working("curious", None, log)._replace(promise=lambda _: log.append("looked"))
    race(Task(ANY), [curious, Engine("general", general, general=True)])
    assert log == ["at work", "looked"]


@pytest.mark.parametrize(("promise", "kept"), [(FAVOURITE, 1), (BRIEF, 0), (LONG_SHOT, 0)])
def test_only_a_favourite_keeps_a_core_from_cdcl(promise, kept):
    offered = []

    def general(task):
        yield SLICE
        offered.append(task.free_cores)
        return found_model(np.array([1]))

    race(
        Task(ANY, cores=4), [Engine("general", general, general=True), working("own", promise, [])]
    )
    assert offered == [4 - kept]


@pytest.mark.parametrize(("cores", "is_held_back"), [(1, True), (2, False)])
def test_a_long_shot_is_held_back_only_while_every_core_is_busy(cores, is_held_back):
    log, rival = [], until_cancelled()
    with pytest.raises(OutOfTime):
        task = Task(ANY, deadline=Deadline.after(0.5), cores=cores)
        race(task, [working("long", LONG_SHOT, log)], rival)
    rival.close()
    assert (len(log) * SLICE < 0.5) == is_held_back


def test_the_winner_does_not_depend_on_how_long_a_background_call_takes():
    def patient(_task):
        yield from in_background(lambda: threading.Event().wait(0.2), bool)
        return found_model(np.array([1]))

    quick = working("quick", FAVOURITE, [], 5, found_model(np.array([2])))
    assert race(Task(ANY), [Engine("patient", patient).insisting(), quick]).found_by == "patient"


def test_beside_cdcl_an_engine_that_waits_holds_up_nobody():
    stuck, rival = Engine("stuck", lambda _: until_cancelled()).insisting(), until_cancelled()
    quick = working("quick", FAVOURITE, [], 5, found_model(np.array([2])))
    assert race(Task(ANY, deadline=Deadline.after(30)), [stuck, quick], rival).found_by == "quick"
    rival.close()


def test_a_rival_gives_its_own_result_and_can_go_on_after_it_lost():
    def rival():
        yield from [SLICE] * 10
        return "mine"

    assert race(Task(ANY), [working("loser", FAVOURITE, [], 2)], rival()) == "mine"
    search, winner = rival(), working("winner", FAVOURITE, [], 2, found_model(np.array([1])))
    assert race(Task(ANY), [winner], search).found_by == "winner"
    assert race(Task(ANY), [], search) == "mine"


def test_the_losers_are_cancelled():
    waiting = Engine("waiting", lambda _: until_cancelled(), general=True)
    winner = working("winner", FAVOURITE, [], 2, found_model(np.array([1])))
    assert race(Task(ANY), [waiting, winner]).found_by == "winner"


def test_when_all_give_up_a_crash_is_what_counts():
    warnings, crash = [], gave_up("it broke", Stop.CRASH)
    engines = [working("a", FAVOURITE, [], 1, crash), working("b", FAVOURITE, [], 3)]
    finding = race(Task(ANY, warn=warnings.append), engines)
    assert (finding.stopped, finding.reason) == (Stop.CRASH, "it broke; b had no luck")
    assert warnings == ["it broke; the other engines go on"]


def test_an_engine_can_be_cut_short():
    log = []
    finding = race(Task(ANY), [working("endless", LONG_SHOT, log).cut_short(4.5 * SLICE)])
    assert (finding.status, len(log)) == (Status.UNKNOWN, 4)


def giver(name, lemma):
    steps = [{"rule": "parity", "xors": list(TWO_XORS.xor)}]
    failure = gave_up("no luck")._replace(lemmas=Lemmas(satl0.Formula([lemma]).blocks, steps))
    return working(name, FAVOURITE, [], 1, failure)


@pytest.mark.parametrize(("lemma", "passed_on"), [([1, -4], True), ([1, 4], False)])
def test_only_true_lemmas_reach_the_other_engines(lemma, passed_on):
    warnings, received = [], []

    def listens(task):
        received.extend(task.formula.clauses)
        yield from [SLICE] * 5
        return gave_up("no luck")

    race(Task(TWO_XORS, warn=warnings.append), [giver("first", lemma), Engine("second", listens)])
    assert (received, bool(warnings)) == ([lemma] * passed_on, not passed_on)


def test_engines_that_keep_leaving_lemmas_come_to_an_end():
    task = Task(TWO_XORS, deadline=Deadline.after(30))
    assert race(task, [giver("a", [1, -4]), giver("b", [-1, 4])]).status == Status.UNKNOWN


def test_a_certificate_may_rest_on_the_lemmas_of_another_engine():
    formula = satl0.Formula(
        [[1, 2], [5, 6]], at_most=[([1, 2, 3, 4, 5, 6], 2)], xor=[[1, 3, 5], [2, 4, -6]]
    )
    finding = raced(Task(formula), "counting", "parity")
    assert verify(formula, finding, NEVER).checked_by == ("certificate",)


def test_equations_that_counting_finds_reach_the_engines_for_covers(monkeypatch):
    """Twelve groups need a true literal each, and twelve others allow one each."""
    table = np.arange(1, 145).reshape(12, 12)
    pairs = [[-a, -b] for row in table.tolist() for a in row for b in row if a < b]
    formula = satl0.Formula([*table.T.tolist(), *pairs])
    assert race(Task(formula), [ENGINES["decimation"]]).status == Status.UNKNOWN
    # Or else a corner of the linear program is a model.
    monkeypatch.setattr(satl0.Formula, "holds_for", lambda *_: False)
    finding = race(Task(formula), [ENGINES["counting"], ENGINES["decimation"]])
    assert verify(formula, finding, NEVER).found_by == "decimation"


def test_a_refutation_by_search_gives_way_to_a_certificate():
    """Seven points can't be paired off."""
    pairs = [(a, b) for a in range(7) for b in range(a)]
    rows = [[i for i, pair in enumerate(pairs, 1) if point in pair] for point in range(7)]
    formula = satl0.Formula(exactly_one=rows)
    assert satl0.solve(formula, method="search").found_by == "search"
    assert satl0.solve(formula, fast=True).checked_by == ("certificate",)


def test_the_search_is_not_left_alone_with_a_matching_that_it_would_never_refute():
    edges = list(combinations(range(61), 2))
    rows = [[i for i, edge in enumerate(edges, 1) if vertex in edge] for vertex in range(61)]
    assert satl0.solve(satl0.Formula(exactly_one=rows), time=60).checked_by == ("certificate",)


def test_engines_that_keep_losing_join_more_rarely_but_never_stop_until_they_win():
    head_start, joined = HeadStart(), []

    def ask(number, turns):
        search = (SLICE for _ in range(turns))
        head_start.run(search, 0, NEVER, lambda: joined.append(number))

    for number in range(100):
        ask(number, turns=30)
    assert len(joined) < 30 and joined[0] == 0 and joined[-1] > 80
    head_start.engines_won()
    ask("easy", turns=1)
    assert joined[-1] == "easy"
