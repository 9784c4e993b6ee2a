from satl0.runtime.deadline import NEVER
from satl0.runtime.turns import SLICE, finish, side_by_side


def work(result, turns, seconds, closed):
    try:
        for _ in range(turns):
            yield seconds
        return result
    finally:
        closed.append(result)


def test_side_by_side_shares_seconds_and_not_turns():
    works = [work("few long turns", 5, 10 * SLICE, []), work("many short ones", 20, SLICE, [])]
    results = finish(side_by_side(works, lambda _: False), NEVER)
    assert results == ["many short ones", "few long turns"]


def test_a_final_result_ends_the_other_works():
    closed = []
    works = [work("endless", 10**9, SLICE, closed), work("final", 3, SLICE, closed)]
    assert finish(side_by_side(works, lambda result: result == "final"), NEVER) == ["final"]
    assert closed == ["final", "endless"]
