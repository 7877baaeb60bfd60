"""The campaign's statistics, beside the paper's."""

from itertools import accumulate
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotation.models import Membership, Role
from annotation.services import jobs, summaries
from annotation.templatetags.captions import SLOT_QUESTIONS
from annotation.views.charts import BarChart, Mark, bar_chart
from annotation.views.pages import campaign_page, show
from pipeline.paper import PAPER_STATISTICS
from pipeline.statistics import table_rows


@campaign_page(Role.REVIEWER)
def statistics(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    latest = summaries.latest(reviewer.campaign, jobs.STATISTICS)
    ours = latest.figures
    titles = {slot: str(title) for slot, title in SLOT_QUESTIONS.items()} | {"sentence": _("Sentence")}
    rows = [
        {
            "slot": name if name in SLOT_QUESTIONS else "",
            "title": title,
            "cells": list(zip(_cells(ours, name), _cells(PAPER_STATISTICS, name), strict=True)),
            "chart": _histogram(title, ours["lengths"][name], PAPER_STATISTICS["table"][name]),
        }
        for name, title in titles.items()
        if ours and ours["captions"]
    ]
    return show(
        request,
        reviewer,
        "admin/statistics.html",
        latest=latest,
        ours=ours,
        paper=PAPER_STATISTICS,
        rows=rows,
    )


def _cells(figures: dict[str, Any], name: str) -> list[str]:
    return table_rows({"table": {name: figures["table"][name]}})[0][1:]


def _histogram(title: str, counts: list[int], paper: dict[str, Any]) -> BarChart:
    """The last bar gathers the longest thousandth, which would otherwise squeeze the rest to one side."""
    usual = next(length for length, seen in enumerate(accumulate(counts)) if seen >= 0.999 * sum(counts))
    last = max(usual + 1, round(paper["mean"] * 1.5))
    padded = counts + [0] * last
    values = [(str(length), padded[length]) for length in range(last)] + [(f"{last}+", sum(counts[last:]))]
    return bar_chart(title, values, [Mark(paper["mean"], _("paper's mean"))])
