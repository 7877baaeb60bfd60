from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from annotation.models import Caption
from annotation.services.search import count_matches

PER_PAGE = 25


def page_of(request: HttpRequest, rows: QuerySet[Any] | list[Any], per_page: int = PER_PAGE) -> Page[Any]:
    """The page that the address asks for."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def newest_first(request: HttpRequest, captions: QuerySet[Caption]) -> Page[Caption]:
    captions = captions.order_by("-pk")
    first = list(captions[:PER_PAGE])
    paginator = Paginator(captions, PER_PAGE)
    paginator.count = count_matches(first, PER_PAGE, captions)
    page = paginator.get_page(request.GET.get("page"))
    return Page(first, 1, paginator) if page.number == 1 else page
