"""The books are the record of one solve: the best answer so far, and its story.

The story is the comments that are printed with the answer. Each step's result is entered at once,
so that a time limit or a signal can print the best answer at any moment.
"""

from dataclasses import dataclass, field, replace

from satl0.base.status import REASONS, Status, Stop
from satl0.solving.answer import Answer
from satl0.solving.request import Request


@dataclass
class Books:
    """Only `steps` writes here. Another thread may ask for the `answer` at any moment."""

    story: list[str] = field(default_factory=list)
    best: Answer = field(default_factory=lambda: Answer(Status.UNKNOWN))

    def keep(self, answer: Answer) -> Answer:
        """Make it the best answer, and move its story into the books."""
        self.story += answer.story
        self.best = replace(answer, story=())
        return self.best

    def stop(self, why: Stop) -> None:
        self.best = replace(self.best, reason=REASONS[why], stopped=why)

    def answer(self, request: Request, stopped: Stop | None = None) -> Answer:
        best = self.best
        return replace(
            best,
            variables=request.source.variables,
            names=request.source.names,
            reason=REASONS[stopped] if stopped else best.reason,
            stopped=stopped or best.stopped,
            seconds=request.stopwatch.reading(),
            story=tuple(self.story),
        )
