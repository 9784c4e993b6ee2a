"""When a call must end: at its time limit, or on an interrupt."""

from dataclasses import dataclass

from satl0.base.status import Stop
from satl0.runtime.deadline import Interruptible


@dataclass(frozen=True)
class CallEnd(Interruptible):
    expects_interrupt: bool = False

    @property
    def stop(self) -> Stop:
        """Why the call had to end."""
        return Stop.INTERRUPT if self.is_interrupted() else Stop.TIME_LIMIT

    @property
    def safe_seconds(self) -> float:
        """How long a step that can't be stopped may take."""
        return 0.0 if self.expects_interrupt else self.remaining


NO_END = CallEnd()
