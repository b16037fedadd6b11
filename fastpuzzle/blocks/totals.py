"""Arithmetic over independent groups: which totals of turned blocks they reach, and how often."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TypeAlias

from fastpuzzle.runtime._watch import Watch

Terms: TypeAlias = tuple[tuple[int, int], ...]
"""A polynomial, as pairs of a power and its coefficient, in order."""


class Totals:
    """The sums that take one number from each of a changing collection of sets."""

    def __init__(self) -> None:
        self.least = self.most = 0
        # Sets without gaps, by far the commonest, only widen a range. The rest need a bitset.
        self._slack = 0  # the width of that range
        self._gapped: Counter[tuple[int, ...]] = Counter()  # each set, shifted to start at 0
        self._bits: int | None = 1  # the sums of the gapped sets, or None if out of date

    def add(self, numbers: Iterable[int], copies: int = 1) -> None:
        ordered = sorted(numbers)
        self.least += copies * ordered[0]
        self.most += copies * ordered[-1]
        if ordered[-1] - ordered[0] < len(ordered):
            self._slack += copies * (len(ordered) - 1)
        else:
            self._gapped[tuple(number - ordered[0] for number in ordered)] += copies
            self._bits = None

    def remove(self, numbers: Iterable[int]) -> None:
        self.add(numbers, -1)

    def __contains__(self, total: int) -> bool:
        if not self.least <= total <= self.most:
            return False
        if self._bits is None:
            self._gapped = +self._gapped  # drops the sets that have no copies left
            self._bits = 1
            for steps, copies in self._gapped.items():
                self._bits = _with_copies(self._bits, steps, copies)
        # The gapped sets must sum to something from `low` to `high`. The slack gives the rest.
        high = total - self.least
        low = max(high - self._slack, 0)
        above = self._bits >> low
        if above == 0:
            return False
        lowest_bit = (above & (-above)).bit_length() - 1
        return low + lowest_bit <= high


def _with_copies(bits: int, steps: tuple[int, ...], copies: int) -> int:
    """Add copies of a set to a bitset of sums, in doubling batches if it has two numbers."""
    batch = 1
    while copies:
        batch = min(batch, copies)
        before = bits
        for step in steps[1:]:
            bits |= before << (step * batch)
        copies -= batch
        if len(steps) == 2:
            batch *= 2
    return bits


def ways_to_total(tallies: Iterable[Mapping[int, int]], total: int, watch: Watch) -> int:
    """How many ways there are to reach a total, given each group's {number: ways}.

    That is one coefficient of a product of polynomials, each given as {power: coefficient}.
    """
    # Each polynomial is shifted to start at the power 0, so that many are equal.
    polynomials: Counter[Terms] = Counter()
    for tally in tallies:
        if not tally:
            return 0
        least = min(tally)
        total -= least
        terms = tuple(sorted((power - least, ways) for power, ways in tally.items()))
        polynomials[terms] += 1
    degree = sum(_degree(terms) * copies for terms, copies in polynomials.items())
    if not 0 <= total <= degree:
        return 0
    if not polynomials:
        return 1
    (commonest, most_copies), *others = polynomials.most_common()
    product = {0: 1}
    for terms, copies in others:
        factor = product
        product = Counter()
        for power, ways in enumerate(islice(_power(terms, copies, watch), total + 1)):
            if ways:
                watch.check()
                for other_power, other_ways in factor.items():
                    if power + other_power <= total:
                        product[power + other_power] += ways * other_ways
    # The largest power's coefficients can fill gigabytes, so they are never all held.
    last = islice(_power(commonest, most_copies, watch), total + 1)
    return sum(ways * product.get(total - power, 0) for power, ways in enumerate(last))


def _degree(terms: Terms) -> int:
    power, _ = terms[-1]
    return power


def _power(terms: Terms, copies: int, watch: Watch) -> Iterator[int]:
    """The coefficients of a polynomial's power, by J. C. P. Miller's recurrence."""
    _, constant = terms[0]
    degree = _degree(terms)
    recent = deque([constant**copies], maxlen=degree + 1)
    yield recent[-1]
    for k in range(1, degree * copies + 1):
        watch.check()
        weighted = 0
        for power, coefficient in terms[1:]:
            if power <= k:
                weighted += (power * (copies + 1) - k) * coefficient * recent[-power]
        recent.append(weighted // (k * constant))
        yield recent[-1]
