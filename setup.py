"""Compiles each .pyx file to an extension module. The metadata is in pyproject.toml."""

import os
import runpy
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Cython's memoryview support is compiled once, here, rather than into every module.
SHARED_UTILITY = "fastpuzzle._cyutility"

# `make sanitize` sets this, for a build that checks every access and keeps its files apart.
CHECKED = bool(os.environ.get("FASTPUZZLE_SANITIZE"))
BUILD = "build/checked" if CHECKED else "build"
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"] if CHECKED else []
# Python's own flags make signed overflow wrap, which would hide it.
CHECKED_FLAGS = ["-O1", "-g", "-fno-wrapv", "-fstrict-overflow", *SANITIZERS]
FLAGS = CHECKED_FLAGS if CHECKED else ["-O3", "-g0"]

CORES = runpy.run_path("fastpuzzle/runtime/cores.py")["usable_cores"]()


class BuildKernels(build_ext):
    def build_extension(self, kernel: Extension) -> None:
        kernel.extra_compile_args = ["/O2"] if self.compiler.compiler_type == "msvc" else FLAGS
        super().build_extension(kernel)


def extension(source: Path) -> Extension:
    return Extension(
        ".".join(source.with_suffix("").parts),
        [source.as_posix()],
        include_dirs=["fastpuzzle"],
        depends=[header.as_posix() for header in Path("fastpuzzle").rglob("*.h")],
        extra_link_args=SANITIZERS,
    )


sources = [Path("fastpuzzle/_cyutility.c"), *sorted(Path("fastpuzzle").rglob("*.pyx"))]
setup(
    ext_modules=cythonize(
        [extension(source) for source in sources],
        nthreads=CORES if sys.platform == "linux" else 0,
        build_dir=f"{BUILD}/cython",
        shared_utility_qualified_name=SHARED_UTILITY,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "initializedcheck": CHECKED,
            "cdivision": True,
            "auto_pickle": False,
            "binding": False,
            "emit_code_comments": False,
            "freethreading_compatible": True,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": CORES}},
    cmdclass={"build_ext": BuildKernels},
)
