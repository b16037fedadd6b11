"""How many cores this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """PYTHON_CPU_COUNT if it is set. Otherwise the cores allowed, within a container's quota."""
    with suppress(ValueError):
        asked = int(os.environ.get("PYTHON_CPU_COUNT", ""))
        if asked > 0:
            return asked
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else (os.cpu_count() or 1)
    for group in _own_cgroups():
        quota = _quota(group)
        if quota:
            cores = min(cores, quota)
    return cores


def _own_cgroups() -> Iterator[Path]:
    """The folders of this process's control groups, and of all above them."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers:  # cgroups version 2
                mounts = [""]
            elif "cpu" in controllers.split(","):
                # The folder may list the controllers in another order.
                mounts = [controllers, "cpu", "cpu,cpuacct"]
            else:
                continue
            group = Path(name.lstrip("/"))
            for mount in mounts:
                for folder in (group, *group.parents):
                    yield _CGROUPS / mount / folder


def _quota(group: Path) -> int | None:
    """How many cores a control group allows, if it sets a limit."""
    for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:  # versions 2 and 1
        with suppress(OSError, ValueError):
            text = " ".join((group / name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0 and period > 0:
                return math.ceil(quota / period)
    return None
