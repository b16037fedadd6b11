"""Print the requirements of one optional extra, a line each: python tools/requirements.py test

With --oldest, they and the package's own are pinned to the oldest versions that are declared.
"""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]
wanted = project["optional-dependencies"][sys.argv[1]]
if "--oldest" in sys.argv:
    wanted = [line.replace(">=", "==") for line in project["dependencies"] + wanted]
print(*wanted, sep="\n")
