"""A campaign's menu: sections along the top, and the open section's pages below them."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from annotation.models import Membership, Role

# Each section's title, the role that it needs, and its pages' routes and titles.
SECTIONS: list[tuple[Any, Role, dict[str, Any]]] = [
    (_("Write"), Role.WORKER, {"work": _("Write")}),
    (_("My captions"), Role.WORKER, {"my-captions": _("My captions"), "my-pay": _("Pay")}),
    (
        _("Review"),
        Role.REVIEWER,
        {
            "admin:review": _("Queue"),
            "admin:captions": _("Captions"),
            "admin:replace": _("Find and replace"),
            "admin:audit": _("Audit"),
            "admin:history": _("History"),
        },
    ),
    (_("Dataset"), Role.REVIEWER, {"admin:browse": _("Clips"), "admin:statistics": _("Statistics")}),
    (
        _("Manage"),
        Role.MANAGER,
        {
            "admin:dashboard": _("Dashboard"),
            "admin:people": _("People"),
            "admin:crowd": _("Crowd platforms"),
            "admin:statements": _("Statements"),
            "admin:imports": _("Import"),
            "admin:releases": _("Releases"),
        },
    ),
    (
        _("Settings"),
        Role.MANAGER,
        {
            "admin:settings": _("Campaign"),
            "admin:guidelines": _("Guidelines"),
            "admin:rules": _("Rules"),
            "admin:practice": _("Practice"),
            "admin:log": _("Log"),
        },
    ),
]


@dataclass(frozen=True)
class Link:
    title: Any
    url: str
    is_current: bool


@dataclass(frozen=True)
class Menu:
    sections: list[Link]
    pages: list[Link]


def menu(member: Membership, request: HttpRequest) -> Menu:
    """A page below another's path belongs to it."""
    sections, open_pages = [], []
    for title, role, routes in SECTIONS:
        if member.ranks_as(role):
            urls = {
                reverse(route, args=[member.campaign.slug]): name
                for route, name in routes.items()
                if not (route == "my-pay" and member.is_crowd_worker)
            }
            here = request.get_full_path()
            pages = [Link(name, url, here.startswith(url)) for url, name in urls.items()]
            is_open = any(page.is_current for page in pages)
            sections.append(Link(title, pages[0].url, is_open))
            if is_open and len(pages) > 1:
                open_pages = pages
    return Menu(sections, open_pages)
