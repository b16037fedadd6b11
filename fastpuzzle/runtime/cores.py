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
        if (asked := int(os.environ.get("PYTHON_CPU_COUNT", ""))) > 0:
            return asked
    affinity = getattr(os, "sched_getaffinity", None)
    allowed = len(affinity(0)) if affinity else os.cpu_count() or 1
    return min([allowed, *filter(None, map(_quota, _own_cgroups()))])


def _own_cgroups() -> Iterator[Path]:
    """The folders of this process's control groups, and of all above them."""
    with suppress(OSError, ValueError):
        for line in _MEMBERSHIPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = Path(name.lstrip("/"))
                # The folder may list the controllers in another order.
                for mount in [controllers, "cpu", "cpu,cpuacct"] if controllers else [""]:
                    yield from (_CGROUPS / mount / above for above in (group, *group.parents))


def _quota(group: Path) -> int | None:
    for names in ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]:  # versions 2 and 1
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join((group / name).read_text() for name in names).split())
            if quota > 0 and period > 0:
                return math.ceil(quota / period)
    return None
