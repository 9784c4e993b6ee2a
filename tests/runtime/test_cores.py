import threading

import pytest

from satl0.runtime.cores import in_threads


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_each_item_is_done_once_by_no_more_threads_than_asked_for(jobs):
    seen = []

    def square(item):
        seen.append((item, threading.get_ident()))
        return item**2

    assert in_threads(square, range(40), jobs) == [item**2 for item in range(40)]
    assert sorted(item for item, _ in seen) == list(range(40))
    assert len({thread for _, thread in seen}) <= jobs


def test_two_items_run_at_the_same_time():
    meeting = threading.Barrier(2, timeout=30)
    assert sorted(in_threads(lambda _: meeting.wait(), "ab", 2)) == [0, 1]


@pytest.mark.parametrize("failing", [0, 9])
def test_an_error_in_any_thread_reaches_the_caller(failing):
    with pytest.raises(ZeroDivisionError):
        in_threads(lambda item: 1 / (item - failing), range(10), 2)
