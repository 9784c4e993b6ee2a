"""miniexact: exact cover by dancing links: Algorithm X, or with colours Algorithm C.

Here `variables` is the number of primary items.
"""

from miniexact import miniexacts_c, miniexacts_x

_FOUND, _NONE_EXISTS = 10, 20


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = sections["option"]
    items, primary = set().union(*options), range(1, variables + 1)
    if not items.issuperset(primary):  # miniexact takes an item in no option for an error
        return None
    colours = sections.get("colours")
    solver = miniexacts_c() if colours else miniexacts_x()
    handles = {item: solver.primary(str(item)) for item in primary}
    handles |= {item: solver.secondary(str(item)) for item in sorted(items.difference(primary))}
    shades = {colour: solver.color(str(colour)) for colour in set().union(*colours or ()) - {0}}

    def add(number: int) -> int:
        if not colours:
            return solver.add([handles[item] for item in options[number]])
        for item, colour in zip(options[number], colours[number], strict=True):
            solver.add(handles[item], shades.get(colour, 0))
        return solver.add(0)

    number_of = {add(number): number + 1 for number in range(len(options))}
    status = solver.solve()
    if status == _NONE_EXISTS:
        return None
    if status != _FOUND:
        raise RuntimeError(f"miniexact ended with status {status}")
    return [number_of[option] for option in solver.selected_options()]
