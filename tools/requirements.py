"""Print the requirements of one optional extra, a line each: python tools/requirements.py test

The name "build" gives those of the build.
With --oldest, they and the package's own are pinned to the oldest versions that are declared.
"""

import sys
import tomllib
from pathlib import Path

settings = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())
project = settings["project"]
extras = project["optional-dependencies"] | {"build": settings["build-system"]["requires"]}
wanted = extras[sys.argv[1]]
if "--oldest" in sys.argv:
    wanted = [line.replace(">=", "==") for line in project["dependencies"] + wanted]
print(*wanted, sep="\n")
