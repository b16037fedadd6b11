"""The usual ways to count a codeword's keys, up to two. Each takes the words of the list."""

from collections import defaultdict


def _by_pattern(words):
    groups = defaultdict(list)
    for word in words:
        groups[tuple(map(word.index, word))].append(word)
    return lambda code: groups[tuple(map(code.index, code))]


def python_backtracker(words):
    candidates = _by_pattern(words)

    def count(slots, key):
        if not slots:
            return 1
        used = set(key.values())
        narrowed = []
        for code, options in slots:
            fitting = [
                word
                for word in options
                if all(
                    key[n] == c if n in key else c not in used
                    for n, c in zip(code, word, strict=True)
                )
            ]
            if not fitting:
                return 0
            narrowed.append((code, fitting))
        (code, options), *rest = sorted(narrowed, key=lambda slot: len(slot[1]))
        found = 0
        for word in options:
            found += count(rest, key | dict(zip(code, word, strict=True)))
            if found >= 2:
                return 2
        return found

    return lambda puzzle: count([(code, candidates(code)) for code in puzzle], {})


def cp_sat(words):
    from ortools.sat.python import cp_model

    candidates = _by_pattern(words)

    class StopAtTwo(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1
            if self.found == 2:
                self.stop_search()

    def count(puzzle):
        model, solver, counter = cp_model.CpModel(), cp_model.CpSolver(), StopAtTwo()
        letter = {n: model.new_int_var(ord("a"), ord("z"), str(n)) for n in set().union(*puzzle)}
        model.add_all_different(letter.values())
        for code in puzzle:
            places = sorted({code.index(n) for n in code})
            table = [[ord(word[place]) for place in places] for word in candidates(code)]
            model.add_allowed_assignments([letter[code[place]] for place in places], table)
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.catch_sigint_signal = False  # or Python loses its own handler
        solver.solve(model, counter)
        return counter.found

    return count


PEERS = {"Python backtracker": python_backtracker, "OR-Tools CP-SAT": cp_sat}
