"""Compiles each .pyx file to an extension module. The metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# Cython's memoryview support is compiled once, here, rather than into every module.
SHARED_UTILITY = "fastpuzzle._cyutility"
FLAGS = ["/O2"] if sys.platform == "win32" else ["-O3", "-g0"]


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["fastpuzzle"],
        depends=[header.as_posix() for header in Path("fastpuzzle").glob("*.h")],
        extra_compile_args=FLAGS,
    )


sources = [Path("fastpuzzle/_cyutility.c"), *sorted(Path("fastpuzzle").rglob("*.pyx"))]
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        build_dir="build/cython",
        shared_utility_qualified_name=SHARED_UTILITY,
        compiler_directives={
            "language_level": 3,
            "boundscheck": False,
            "wraparound": False,
            "initializedcheck": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
