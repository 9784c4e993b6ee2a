"""l1 over pieces that the student learns by itself: see `satl0.colouring.pieces`."""

from satl0.colouring.peeling import Peeling
from satl0.colouring.pieces import Pieces
from satl0.colouring.refutation import Refutation
from satl0.engines.colouring.translation import NO_COLOURING, description, model_of, with_palette
from satl0.proof.finding import gave_up, refuted
from satl0.schedule.task import Search, Task


def pieces(task: Task) -> Search:
    # The rule for colourings reads the edges off the formula's own clauses, and knows no lemmas.
    if (form := task.as_read.structure.colouring) is None:
        return gave_up(NO_COLOURING)
    vertices, colours = form.literals.shape
    student = Pieces(Peeling(with_palette(form)), colours, task.rng())
    result, sentences = yield from student.search(colours, colours)
    if result is None:
        return gave_up(sentences[0])
    if not isinstance(result, Refutation):
        return model_of(result, form, task.as_read, sentences)
    certificate = result.certificate(vertices, form.literals.__getitem__)
    return refuted(certificate)._replace(seen=(*description(form), *sentences))
