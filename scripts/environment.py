"""Makes .venv hold the pinned packages of requirements/NAME.txt. Any Python 3 can run this file."""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
# Not yet 3.15, for which fugashi and orjson have no builds.
VERSION = (ROOT / ".python-version").read_text().strip()


def run(command: list[str], advice: str) -> None:
    # Standard output belongs to the command that follows.
    if subprocess.run(command, stdout=sys.stderr).returncode:
        sys.exit(advice)


def find_python() -> str:
    if sys.version.startswith(f"{VERSION}."):
        return sys.executable
    advice = f"Dokodare needs Python {VERSION}. Put python{VERSION} on PATH, or set PYTHON to it."
    return shutil.which(f"python{VERSION}") or sys.exit(advice)


def create() -> None:
    """Anew, if there is one that another version of Python made."""
    if not ((VENV / "lib" / f"python{VERSION}").exists() and (VENV / "bin" / "pip").exists()):
        advice = (
            f"Python could not make a virtual environment. On Debian or Ubuntu, install python{VERSION}-venv."
        )
        run([find_python(), "-m", "venv", "--clear", str(VENV)], advice)


def install(name: str) -> None:
    requirements = ROOT / "requirements" / f"{name}.txt"
    receipt = VENV / f"installed-{name}"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if receipt.exists() and receipt.read_text() == digest:
        return
    print(f"Installing requirements/{name}.txt into .venv. This happens once.", file=sys.stderr)
    pip = [str(VENV / "bin" / "python"), "-m", "pip", "install", "--disable-pip-version-check"]
    run(
        [*pip, "--requirement", str(requirements)], "The installation failed: see above, then run this again."
    )
    receipt.write_text(digest)


if __name__ == "__main__":
    with Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two commands started together install once
        create()
        install(sys.argv[1])
