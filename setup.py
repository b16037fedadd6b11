"""Compiles each .pyx file to an extension module. The metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Cython's memoryview support is compiled once, here, rather than into every module.
SHARED_UTILITY = "fastpuzzle._cyutility"

# `make sanitize` sets this, for a build that checks every access and keeps its files apart.
CHECKED = bool(os.environ.get("FASTPUZZLE_SANITIZE"))
BUILD = "build/checked" if CHECKED else "build"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
if CHECKED:
    # Python's own flags make signed overflow wrap, which would hide it.
    FLAGS = ["-O1", "-g", "-fno-wrapv", "-fstrict-overflow", *SANITIZERS]
else:
    FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0"]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["fastpuzzle"],
        depends=[header.as_posix() for header in Path("fastpuzzle").rglob("*.h")],
        extra_compile_args=FLAGS,
        extra_link_args=SANITIZERS,
    )


sources = [Path("fastpuzzle/_cyutility.c"), *sorted(Path("fastpuzzle").rglob("*.pyx"))]
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        build_dir=f"{BUILD}/cython",
        shared_utility_qualified_name=SHARED_UTILITY,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "initializedcheck": CHECKED,
            "cdivision": True,
            "auto_pickle": False,
            "freethreading_compatible": True,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": os.cpu_count()}},
)
