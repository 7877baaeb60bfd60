"""Links that work outside a request, for commands to print."""

from django.conf import settings

from annotation.models import Credential, User
from annotation.services import accounts

SIGN_IN_PATH = "sign-in/link/"


def remember_address(address: str) -> None:
    (settings.DOKODARE_HOME / "address").write_text(address)


def address() -> str:
    """DOKODARE_URL, or else where `serve` last listened."""
    remembered = settings.DOKODARE_HOME / "address"
    return settings.DOKODARE_URL or (
        remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000"
    )


def sign_in_link(user: User) -> str:
    accounts.vet(user)
    return f"{address()}/{SIGN_IN_PATH}{accounts.issue(user, Credential.Kind.LINK)}"
