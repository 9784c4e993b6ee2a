"""The rule `colouring` as its docstring words it, in slow and plain sets, and a prover for it."""

from itertools import combinations

from pysat.solvers import Minisat22


def is_satisfiable(clauses):
    with Minisat22(bootstrap_with=clauses) as solver:
        return solver.solve()


def encoding(rows, edges):
    return rows + [[-a, -b] for u, v in edges for a, b in zip(rows[u], rows[v], strict=True)]


def plain_rows(vertices, colours):
    return [[v * colours + c + 1 for c in range(colours)] for v in range(vertices)]


def graph_in(clauses, rows):
    """The neighbours of each vertex, with the palette's last."""
    stated, n, k = set(map(frozenset, clauses)), len(rows), len(rows[0])
    graph = [set() for _ in range(n + k)]
    for u, v in combinations(range(n + k), 2):
        if v < n:
            is_edge = all({-a, -b} in stated for a, b in zip(rows[u], rows[v], strict=True))
        elif u < n:
            given = [c for c in range(k) if {rows[u][c]} in stated]
            is_edge = {-rows[u][v - n]} in stated or given[:1] not in ([], [v - n])
        else:
            is_edge = True
        if is_edge:
            graph[u].add(v)
            graph[v].add(u)
    return graph


def sides_of_split(graph, u, v):
    both = graph[u] | graph[v]
    same = [near | {u, v} if w in both else near for w, near in enumerate(graph)]
    same[u] = same[v] = both
    different = list(graph)
    different[u], different[v] = graph[u] | {v}, graph[v] | {u}
    return same, different


def cost_of_cliques(graph, candidates, weight):
    cliques = []
    for v in candidates:  # to join the first clique that fits is to fill them one after another
        if home := next((clique for clique in cliques if graph[v].issuperset(clique)), None):
            home.append(v)
        else:
            cliques.append([v])
    return sum(weight[clique[0]] for clique in cliques)


def weighing(graph, weight, colours, rng):
    """A leaf for these weights, or None if an independent set is too heavy."""
    listed = sorted(weight, key=weight.get, reverse=True)

    def tree(candidates, room):
        if room < 0:
            return None
        if cost_of_cliques(graph, candidates, weight) <= room:
            return [0]
        v = candidates[rng.integers(len(candidates))]
        others = [u for u in candidates if u != v]
        taken = tree([u for u in others if u not in graph[v]], room - weight[v])
        left_out = taken and tree(others, room)
        return left_out and [listed.index(v) + 1, *taken, *left_out]

    entries = tree(listed, (sum(weight.values()) - 1) // colours)
    return entries and {"vertices": listed, "weights": [weight[v] for v in listed], "tree": entries}


def refuting_cases(graph, colours, rng):
    """None if the graph can be coloured."""
    for _ in range(rng.choice([0, 6])):  # none, so that there are more splits
        size = len(graph) - colours * rng.integers(2)  # with the palette or without
        chosen = [v for v in range(size) if graph[v] and rng.random() < 0.9]
        lightest = rng.integers(1, 12)
        weight = {v: int(lightest + rng.integers(2)) for v in chosen}
        if leaf := weighing(graph, weight, colours, rng):
            return [leaf]
    for chosen in combinations(range(len(graph)), colours + 1):
        if all(v in graph[u] for u, v in combinations(chosen, 2)):
            return [weighing(graph, dict.fromkeys(chosen, 1), colours, rng)]
    # With no such pair, equal vertices form classes that are all joined, and these are colours.
    pairs = combinations(range(len(graph)), 2)
    open_pairs = [(u, v) for u, v in pairs if v not in graph[u] and graph[u] != graph[v]]
    if not open_pairs:
        return None
    u, v = max(open_pairs, key=lambda pair: len(graph[pair[0]] | graph[pair[1]]) + rng.random())
    same, different = sides_of_split(graph, u, v)
    first = refuting_cases(same, colours, rng)
    second = first and refuting_cases(different, colours, rng)
    return second and [{"split": [u, v]}, *first, *second]


def refuting_step(clauses, rows, rng):
    cases = refuting_cases(graph_in(clauses, rows), len(rows[0]), rng)
    return cases and {"rule": "colouring", "vertices": rows, "cases": cases}


def follows(clauses, step):
    """Whether a step is well formed and refutes the clauses."""
    rows, cases = step["vertices"], iter(step["cases"])
    stated = set(map(frozenset, clauses))
    if len(set(map(len, rows))) != 1 or not all(row and set(row) in stated for row in rows):
        return False

    def is_refuted(graph):
        match next(cases, None):
            case {"split": [u, v]} if u != v and {u, v} <= set(range(len(graph))):
                return v not in graph[u] and all(map(is_refuted, sides_of_split(graph, u, v)))
            case {"vertices": listed, "weights": weights, "tree": tree}:
                return is_too_heavy(graph, listed, weights, tree, len(rows[0]))
        return False

    return is_refuted(graph_in(clauses, rows)) and next(cases, None) is None


def is_too_heavy(graph, listed, weights, tree, colours):
    if not len(set(listed) & set(range(len(graph)))) == len(listed) == len(weights) > 0:
        return False
    if weights != sorted(weights, reverse=True) or min(weights) < 1:
        return False
    weight, entries = dict(zip(listed, weights, strict=True)), iter(tree)

    def fits(candidates, room):
        entry = next(entries, -1)
        if entry == 0:
            return cost_of_cliques(graph, candidates, weight) <= room
        if not 1 <= entry <= len(listed) or (v := listed[entry - 1]) not in candidates:
            return False
        others = [u for u in candidates if u != v]
        strangers = [u for u in others if u not in graph[v]]
        return weight[v] <= room and fits(strangers, room - weight[v]) and fits(others, room)

    return fits(listed, (sum(weights) - 1) // colours) and next(entries, None) is None
