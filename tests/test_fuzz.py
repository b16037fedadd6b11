import pytest
from fuzz_targets import SEEDS, attempt
from hypothesis import given, settings
from hypothesis import strategies as st

SIGNS = [*' \t\r\n,;|#"=[]?*-0179xX²İ·ς\u0301\0\ufeff\u2028']
PIECES = (
    st.binary(max_size=3)
    | st.sampled_from(SIGNS).map(str.encode)
    | st.text(max_size=3).map(str.encode)
)


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
@settings(max_examples=200)
@given(
    st.integers(0, 9),
    st.lists(st.tuples(st.integers(0, 2_000), st.integers(0, 4), PIECES), max_size=5),
)
def test_only_a_result_or_a_puzzle_error_comes_out(target, choice, edits):
    data = bytearray(SEEDS[target][choice % len(SEEDS[target])])
    for position, length, piece in edits:
        start = position % (len(data) + 1)
        data[start : start + length] = piece
    attempt(target, bytes(data))
