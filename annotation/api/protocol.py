"""How the API reads a request: who sent it, and in what form to answer."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from annotation.models import User
from annotation.services import accounts


class BearerOfToken(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.user_with_token(key)
        if user is None:
            raise AuthenticationFailed(_("This token is not valid."))
        return user, None


class AnyAccept(DefaultContentNegotiation):
    """For files, where a player's `Accept: video/*` must not be refused for want of a JSON match."""

    def select_renderer(self, request: Request, renderers: Iterable[BaseRenderer], *args: Any) -> Any:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
