import _thread
import threading

import pytest

from satl0.base.errors import OutOfTime
from satl0.runtime.background import in_background
from satl0.runtime.deadline import NEVER, Deadline
from satl0.runtime.turns import finish

pytestmark = pytest.mark.usefixtures("nothing_is_left_running")


def test_a_result_or_an_error_comes_back():
    assert finish(in_background(lambda: 7, bool), NEVER) == 7
    with pytest.raises(ZeroDivisionError):
        finish(in_background(lambda: 1 / 0, bool), NEVER)


def test_a_deadline_cancels_the_call():
    stop = threading.Event()
    with pytest.raises(OutOfTime):
        finish(in_background(stop.wait, stop.set), Deadline.after(0.05))
    assert stop.is_set()


def test_ctrl_c_cancels_the_call_and_waits_for_its_end():
    stop, ended = threading.Event(), []

    def call():
        _thread.interrupt_main()
        stop.wait()
        threading.Event().wait(0.1)
        ended.append(True)

    with pytest.raises(KeyboardInterrupt):
        finish(in_background(call, stop.set), NEVER)
    assert ended
