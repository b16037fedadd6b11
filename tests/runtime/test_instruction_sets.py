import os
import sys
from types import SimpleNamespace

import pytest

from fastpuzzle.simd import _steps


@pytest.mark.parametrize(
    "darwin, is_safe", [("20.6.0", False), ("21.2.0", False), ("21.3.0", True), ("24.0.0", True)]
)
def test_avx512_needs_macos_12_2(darwin, is_safe):
    has_avx512 = _steps.use_instruction_set("avx512")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(os, "uname", lambda: SimpleNamespace(release=darwin), raising=False)
        assert _steps.keeps_mask_registers() == is_safe
        assert (_steps.use_fastest_instruction_set() == "avx512") == (has_avx512 and is_safe)
