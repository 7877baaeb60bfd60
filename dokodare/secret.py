"""The installation's secrets. The key is made on first use, so that none is ever shipped."""

import os
import secrets
from pathlib import Path
from urllib.parse import quote, urlsplit

from pipeline.atomic_files import write_atomically


def secret_key(path: Path) -> str:
    if not path.exists():
        from filelock import FileLock

        with FileLock(path.with_name("setup.lock")):
            if not path.exists():
                with write_atomically(path, private=True) as file:
                    file.write(secrets.token_urlsafe(50).encode())
    return path.read_text()


def address_of(service: str) -> str:
    """SERVICE_URL, with the password that SERVICE_PASSWORD_FILE holds if that is set."""
    address = os.environ.get(f"{service}_URL", "")
    password_file = os.environ.get(f"{service}_PASSWORD_FILE")
    if not (address and password_file):
        return address
    url, password = urlsplit(address), quote(Path(password_file).read_text().strip(), safe="")
    return url._replace(netloc=f"{url.username or ''}:{password}@{url.netloc.rpartition('@')[2]}").geturl()
