"""Tabu search for a colouring: see `satl0.colouring.tabu`."""

from satl0.colouring.peeling import Peeling
from satl0.colouring.tabu import Tabu
from satl0.engines.colouring.translation import NO_COLOURING, is_the_bulk, model_of, with_palette
from satl0.proof.finding import gave_up
from satl0.schedule.task import Search, Task


def tabu(task: Task) -> Search:
    if (form := task.as_read.structure.colouring) is None or not is_the_bulk(form, task.as_read):
        return gave_up(NO_COLOURING)
    search = Tabu(Peeling(with_palette(form)), form.literals.shape[1], task.rng())
    if (found := (yield from search.search(lambda: task.free_cores))) is None:
        return gave_up("tabu search found no colouring")
    return model_of(found.colouring, form, task.as_read, (found.sentence,))
