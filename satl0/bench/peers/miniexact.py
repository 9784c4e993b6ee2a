"""miniexact: exact cover by dancing links (Algorithm X). Its variables are the items."""

from miniexact import miniexacts_x

_FOUND, _NONE_EXISTS = 10, 20


def solve(
    variables: int, sections: dict[str, list[list[int]]], seed: int, variant: str
) -> list[int] | None:
    options = sections["option"]
    if len(set().union(*options)) < variables:  # to it, an item in no option is an error
        return None
    solver = miniexacts_x()
    handles = [solver.primary(str(item)) for item in range(1, variables + 1)]
    number_of = {
        solver.add([handles[item - 1] for item in option]): number
        for number, option in enumerate(options, 1)
    }
    status = solver.solve()
    if status == _NONE_EXISTS:
        return None
    if status != _FOUND:
        raise RuntimeError(f"miniexact ended with status {status}")
    return [number_of[option] for option in solver.selected_options()]
