"""The build backend: scikit-build-core, with the compiler and libraries of environment.yml."""

import os
import subprocess
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import build_sdist

__all__ = ["build_sdist", "build_wheel"]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, str | list[str]] | None = None,
    metadata_directory: str | None = None,
) -> str:
    script = "source scripts/environment.sh && prepare"
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True)
    prefix = Path(".conda").resolve()
    os.environ["PATH"] = f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"
    settings: dict[str, str | list[str]] = {
        "cmake.define.CMAKE_C_COMPILER": str(prefix / "bin" / "gcc"),
        "cmake.define.CMAKE_CXX_COMPILER": str(prefix / "bin" / "g++"),
        "cmake.define.PRIORFIT_ENVIRONMENT": str(prefix),
    }
    name: str = build.build_wheel(
        wheel_directory, settings | (config_settings or {}), metadata_directory
    )
    return name
