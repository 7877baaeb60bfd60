"""Copy the baselines into a release, with the part of `pipeline` that they import."""

import ast
import shutil
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

FOLDERS = ("baselines", "pipeline")
PACKAGES_HOME = Path(__file__).parents[1]  # a checkout, or site-packages


def write_bundle(folder: Path, home: Path = PACKAGES_HOME) -> None:
    files = [path for path in (home / "baselines").rglob("*") if path.is_file()]
    files = [path for path in files if not is_litter(path.relative_to(home))]
    for path in {*files, *_imported_pipeline(home, [path for path in files if path.suffix == ".py"])}:
        target = folder / path.relative_to(home)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    shutil.copyfile(home / "baselines" / "requirements.txt", folder / "requirements.txt")


def is_litter(path: Path) -> bool:
    """Whether Python, an editor or a file manager left this behind."""
    return path.name == "Thumbs.db" or any(part == "__pycache__" or part[0] == "." for part in path.parts)


def _imported_pipeline(home: Path, modules: list[Path]) -> set[Path]:
    """Found by reading the source, which also sees imports inside functions and needs no torch."""
    found: set[Path] = set()
    waiting = list(modules)
    while waiting:
        for name in _imported_names(home, waiting.pop()):
            if name.partition(".")[0] == "pipeline":
                new = set(_files_run_by(home, name)) - found
                found |= new
                waiting += new
    return found


def _imported_names(home: Path, module: Path) -> Iterator[str]:
    package = ".".join(module.relative_to(home).parent.parts)
    for node in ast.walk(ast.parse(module.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def _files_run_by(home: Path, name: str) -> Iterator[Path]:
    """The packages and the module on the way to a dotted name, whose last part may be a function."""
    path = home
    for part in name.split("."):
        path /= part
        yield from filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py")))
