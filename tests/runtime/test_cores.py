import os

import pytest

from fastpuzzle.runtime import cores


@pytest.mark.parametrize(
    "membership, files, asked, expected",
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, "", 3),
        ("0::/", {"cpu.max": "50000 100000"}, "default", 1),
        ("0::/", {"cpu.max": "50000 100000"}, "12", 12),
        ("0::/", {"cpu.max": "9900000 100000"}, "0", 8),
        ("3:cpu:/x", {"cpu/cpu.cfs_quota_us": "200", "cpu/cpu.cfs_period_us": "100"}, "", 2),
        ("3:cpu:/x", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, "", 8),
        (
            "3:cpuacct,cpu:/",
            {"cpu,cpuacct/cpu.cfs_quota_us": "300", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            "",
            3,
        ),
        ("nonsense", {}, "", 8),
    ],
)
def test_usable_cores(monkeypatch, tmp_path, membership, files, asked, expected):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "_MEMBERSHIPS", tmp_path / "membership")
    monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("PYTHON_CPU_COUNT", asked)
    assert cores.usable_cores() == expected
