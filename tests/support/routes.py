"""Every route of the URL configuration, so that a test of all pages cannot miss a new one."""

import re

from django.urls import URLResolver, get_resolver


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def fill(route, values):
    """`values` has each parameter's value or, where that will not do, a route's whole address."""
    return values.get(route) or re.sub(r"<(\w+)>", lambda name: str(values[name[1]]), route)
