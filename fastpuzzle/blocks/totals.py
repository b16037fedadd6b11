"""Arithmetic over independent groups: which totals of turned blocks they reach, and how often."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from fastpuzzle.runtime._watch import Watch


class Totals:
    """The sums that take one number from each of a changing collection of sets."""

    def __init__(self) -> None:
        self.least = self.most = 0
        # Sets without gaps, by far the commonest, only widen a range. The rest need a bitset.
        self._slack = 0
        self._gapped: Counter[tuple[int, ...]] = Counter()
        self._bits: int | None = 1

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
            self._gapped = +self._gapped
            self._bits = 1
            for steps, copies in self._gapped.items():
                self._bits = _with_copies(self._bits, steps, copies)
        high = total - self.least
        low = max(high - self._slack, 0)
        above = self._bits >> low
        return above != 0 and (above & -above).bit_length() <= high - low + 1


def _with_copies(bits: int, steps: tuple[int, ...], copies: int) -> int:
    """Add copies of a set to a bitset of sums. Those of a set of two go in doubling batches."""
    batch = 1
    while copies:
        batch = min(batch, copies)
        before = bits
        for step in steps[1:]:
            bits |= before << step * batch
        copies -= batch
        batch *= 2 if len(steps) == 2 else 1
    return bits


def ways_to_total(tallies: Iterable[Mapping[int, int]], total: int, watch: Watch) -> int:
    """A coefficient of the product of polynomials, each given as {power: coefficient}."""
    kinds: Counter[tuple[tuple[int, int], ...]] = Counter()
    for tally in tallies:
        if not tally:
            return 0
        least = min(tally)
        total -= least
        kinds[tuple(sorted((power - least, ways) for power, ways in tally.items()))] += 1
    if not 0 <= total <= sum(terms[-1][0] * copies for terms, copies in kinds.items()):
        return 0
    commonest, *others = kinds.most_common() or [(((0, 1),), 1)]
    product = {0: 1}
    for terms, copies in others:
        factor, product = product, Counter()
        for power, ways in enumerate(islice(_power(terms, copies, watch), total + 1)):
            if ways:
                watch.check()
                for other_power, other_ways in factor.items():
                    if power + other_power <= total:
                        product[power + other_power] += ways * other_ways
    # The largest power's coefficients can fill gigabytes, so they are never all held.
    last = enumerate(islice(_power(*commonest, watch), total + 1))
    return sum(ways * product.get(total - power, 0) for power, ways in last)


def _power(terms: tuple[tuple[int, int], ...], copies: int, watch: Watch) -> Iterator[int]:
    """The coefficients of a polynomial's power, by J. C. P. Miller's recurrence."""
    (_, constant), degree = terms[0], terms[-1][0]
    recent = deque([constant**copies], maxlen=degree + 1)
    yield recent[-1]
    for k in range(1, degree * copies + 1):
        watch.check()
        weighted = sum((j * (copies + 1) - k) * a * recent[-j] for j, a in terms[1:] if j <= k)
        recent.append(weighted // (k * constant))
        yield recent[-1]
