"""Where this installation keeps its files, and which system, code and versions it runs."""

import hashlib
import json
import platform
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

from harness.errors import HarnessError

VERSION = "0.2.0"
_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "r_scripts").is_dir() else _PACKAGE.parent
R_SCRIPTS = _ROOT / "r_scripts"
REFERENCE = _ROOT / "data" / "reference"

HOW_TO_GET_R = (
    "To get R, install micromamba and use ./run in a checkout, which builds environment.yml, or "
    "use your own as docs/your-r.md says; `python -m harness doctor` shows what is missing."
)


def refuse_windows() -> None:
    """Workers need POSIX signals and process groups. Call this before importing them."""
    if sys.platform == "win32":
        raise HarnessError(
            "Windows is not supported, but WSL is: run `wsl --install`, then install r-parity "
            "inside it."
        )


@cache
def source_digest() -> str:
    """Changes with any code of ours that could change a number."""
    files = [*_PACKAGE.rglob("*.py"), *(_PACKAGE.parent / "python_impl").rglob("*.py")]
    texts = (path.read_bytes() for path in [*sorted(files), *sorted(R_SCRIPTS.rglob("*.R"))])
    return hashlib.sha256(b"".join(texts)).hexdigest()[:16]


@cache
def python_versions() -> dict[str, str]:
    """Python, and the packages that the Python side's numbers rest on."""
    packages = {
        name: metadata.version(name) for name in ("numpy", "scipy", "numba", "scikit-learn")
    }
    return {"r-parity": VERSION, "python": platform.python_version(), **packages}


def python_identity() -> str:
    """Everything installed that decides the numbers of our own Python code."""
    return json.dumps(["Python", source_digest(), python_versions()])
