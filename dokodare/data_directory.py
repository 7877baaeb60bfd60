"""Creating the data directory, and keeping other users of the machine out of it."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def prepare_data_directory(directory: Path) -> None:
    """Restrict `directory` and the database's files to their owner, whether or not they existed before."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    if os.name != "posix":
        return
    mode = directory.stat().st_mode
    # The sticky bit marks a directory that all users share, such as /tmp, which root could otherwise lock.
    is_private = not mode & stat.S_ISVTX and _restrict_to_owner(directory)
    if not is_private and mode & stat.S_IRWXO:
        raise SystemExit(
            f"Other users can read DOKODARE_HOME ({directory}), and it is shared or belongs to "
            "another user. Set DOKODARE_HOME to a directory of your own, or have its owner run chmod o-rwx."
        )
    for path in directory.glob("dokodare.sqlite3*"):
        _restrict_to_owner(path)


def _restrict_to_owner(path: Path) -> bool:
    """Return False if the permissions cannot be changed."""
    with suppress(OSError):
        if (mode := stat.S_IMODE(path.stat().st_mode)) & _GROUP_AND_OTHERS:
            path.chmod(mode & ~_GROUP_AND_OTHERS)
        return True
    return False
