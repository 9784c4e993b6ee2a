"""miniexact: exact cover by dancing links (Algorithm X). Its variables are the primary items."""

from miniexact import miniexacts_x

_FOUND, _NONE_EXISTS = 10, 20


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = sections["option"]
    items, primary = set().union(*options), range(1, variables + 1)
    if not items.issuperset(primary):  # to it, an item in no option is an error
        return None
    solver = miniexacts_x()
    handles = {item: solver.primary(str(item)) for item in primary}
    handles |= {item: solver.secondary(str(item)) for item in sorted(items.difference(primary))}
    number_of = {
        solver.add([handles[item] for item in option]): number
        for number, option in enumerate(options, 1)
    }
    status = solver.solve()
    if status == _NONE_EXISTS:
        return None
    if status != _FOUND:
        raise RuntimeError(f"miniexact ended with status {status}")
    return [number_of[option] for option in solver.selected_options()]
