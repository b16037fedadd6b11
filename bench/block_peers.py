"""The usual ways to count the solutions of a grid of 2x2 blocks."""

from collections import defaultdict

import numpy as np


def _looks(grid):
    """For each block, the (line, symbol) pairs that each of its distinct turns fills."""
    for top in range(0, len(grid), 2):
        for left in range(0, len(grid), 2):
            block = np.array(grid[top : top + 2])[:, left : left + 2]
            turned = {tuple(np.rot90(block, turn).ravel().tolist()) for turn in range(4)}
            lines = [(top + i, len(grid) + left + j) for i in (0, 1) for j in (0, 1)]
            yield [
                [(line, symbol) for both, symbol in zip(lines, look, strict=True) for line in both]
                for look in turned
            ]


def python_search(grid):
    blocks = [[set(look) for look in looks if len(set(look)) == 8] for looks in _looks(grid)]

    def count(position, taken):
        if position == len(blocks):
            return 1
        fitting = (look for look in blocks[position] if taken.isdisjoint(look))
        return sum(count(position + 1, taken | look) for look in fitting)

    return count(0, set())


def cp_sat(grid):
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), Counter()
    fillers = defaultdict(list)
    for looks in _looks(grid):
        chosen = [model.new_bool_var("") for _ in looks]
        model.add_exactly_one(chosen)
        for choice, look in zip(chosen, looks, strict=True):
            for pair in look:
                fillers[pair].append(choice)
    for choices in fillers.values():
        model.add_exactly_one(choices)
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False  # or Python loses its own handler
    solver.solve(model, counter)
    return counter.found


PEERS = {"Python search": python_search, "OR-Tools CP-SAT": cp_sat}
