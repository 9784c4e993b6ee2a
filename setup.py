"""How the kernels are compiled, and whether Ganak can be had. The rest is in pyproject.toml."""

import platform
import subprocess
import sys
import tomllib
from copy import copy
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Debug information would name the builder's folders, and makes compiling slower.
UNIX_FLAGS = ["-O3", "-g0"]
GLIBC_OF_GANAK = (2, 34)  # the oldest for which pyganak has a wheel


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        self.parallel = self.parallel or True  # a kernel on each core
        if self.compiler.compiler_type == "unix":
            # Some Pythons pass on their own folder as a run-time path, which no kernel needs.
            linker = self.compiler.linker_so
            self.compiler.linker_so = [
                word for word in linker if not word.startswith("-Wl,-rpath,")
            ]
            for kernel in self.extensions:
                kernel.extra_compile_args = UNIX_FLAGS
        super().build_extensions()

    def build_extension(self, kernel: Extension) -> None:
        # The kernels are built in threads, which can't share one Cython.
        [source] = kernel.sources
        subprocess.run([sys.executable, "-m", "cython", source], check=True)
        translated = copy(kernel)
        translated.sources = [Path(source).with_suffix(".c").as_posix()]
        super().build_extension(translated)


# Optional: without a C compiler satl0 still installs, and what needs a kernel steps aside.
KERNELS = [
    Extension(".".join(source.with_suffix("").parts), [source.as_posix()], optional=True)
    for source in sorted(Path("satl0").rglob("*.pyx"))
]


def dependencies() -> list[str]:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))
    listed = project["tool"]["satl0"]["dependencies"]
    library, version = platform.libc_ver()
    if sys.platform != "linux" or (
        library == "glibc" and tuple(map(int, version.split(".")[:2])) >= GLIBC_OF_GANAK
    ):
        return listed
    return [requirement for requirement in listed if not requirement.startswith("pyganak")]


setup(install_requires=dependencies(), ext_modules=KERNELS, cmdclass={"build_ext": BuildKernels})
