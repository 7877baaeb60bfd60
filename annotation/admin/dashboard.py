"""The manager's overview: progress, pace, what is stuck, and how each worker is doing."""

import math
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotation.models import Campaign, Clip, Membership, Role
from annotation.services import summaries
from annotation.views.charts import Dot, DotChart, bar_chart, dot_chart
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of

WORKERS_PER_PAGE = 150
LONGEST_FORECAST = timedelta(days=3650)

# Each measure's heading, and what it means to stand out in it.
MEASURES = {
    "seconds": (_("Median time"), _("Very fast: %(own)s, against the usual %(usual)s")),
    "corrected": (_("Corrections"), _("Often corrected: %(own)s, against the usual %(usual)s")),
    "rejected": (_("Rejections"), _("Often rejected: %(own)s, against the usual %(usual)s")),
    "fallback": (_("Fallback use"), _("Often falls back: %(own)s, against the usual %(usual)s")),
    "agreement": (_("Agreement"), _("Agrees little with others: %(own)s, against the usual %(usual)s")),
}
# Why a clip is stuck, and what frees it.
STUCK = {
    "reported": (_("Reported by a worker"), _("A reviewer keeps or removes them in the queue.")),
    "no_video": (_("No video"), _("Import their videos under the same ids.")),
    "skipped": (_("Skipped by three or more"), _("Watch them: they may be hard to describe.")),
    "nobody_left": (
        _("Nobody left to take them"),
        _("Everyone who worked in the last 7 days has captioned them. Invite more people."),
    ),
}


class WorkerRow(NamedTuple):
    name: str
    captions: int
    cells: list[tuple[str, bool]]  # each with whether it stands out
    reasons: list[str]


class Stuck(NamedTuple):
    cause: Any
    advice: Any
    total: int
    clips: list[Clip]


@campaign_page(Role.MANAGER)
def dashboard(request: HttpRequest, manager: Membership) -> HttpResponse:
    latest = summaries.latest_dashboard(manager.campaign)
    if not (figures := latest.figures) or not latest.counted_at:
        return show(request, manager, "admin/dashboard.html", latest=latest)
    names = dict(manager.campaign.members.values_list("pk", "name"))
    workers = [worker for worker in figures["workers"] if worker["worker"] in names]
    page = page_of(request, workers, WORKERS_PER_PAGE)
    days = [(f"{int(day[5:7])}/{int(day[8:])}", count) for day, count in figures["days"]]
    return show(
        request,
        manager,
        "admin/dashboard.html",
        latest=latest,
        figures=figures,
        finish=_finish(figures, latest.counted_at),
        days=bar_chart(str(_("Captions per day")), days) if days else None,
        spread=_spread(page, names),
        labels=[_label(label) for label in figures["labels"]],
        stuck=_stuck(manager.campaign, figures["stuck"]),
        headings=[heading for heading, _reason in MEASURES.values()],
        page=page,
        rows=[_row(worker, names[worker["worker"]]) for worker in page],
        most_captions=max((worker["captions"] for worker in workers), default=1),
    )


def _finish(figures: dict[str, Any], counted_at: datetime) -> datetime | None:
    days = figures["remaining"] / figures["pace"] if figures["pace"] else math.inf
    return counted_at + timedelta(days=days) if days <= LONGEST_FORECAST.days else None


def _label(label: dict[str, Any]) -> dict[str, Any]:
    title = (label["ja"] if get_language() == "ja" else "") or label["name"] or _("No label")
    return label | {"title": title, "share": f"{label['written'] * 100 // label['target']}%"}


def _stuck(campaign: Campaign, found: dict[str, Any]) -> list[Stuck]:
    ids = [pk for each in found.values() for pk in each["clips"]]
    clips = Clip.objects.filter(campaign=campaign).only("name").in_bulk(ids)
    return [
        Stuck(cause, advice, found[why]["count"], [clips[pk] for pk in found[why]["clips"]])
        for why, (cause, advice) in STUCK.items()
        if why in found
    ]


def _row(worker: dict[str, Any], name: str) -> WorkerRow:
    row = WorkerRow(name, worker["captions"], [], [])
    for key, (_heading, reason) in MEASURES.items():
        measure = worker["measures"][key]
        own, usual = _said(key, measure["value"]), measure["stands_out_from"]
        row.cells.append((own, usual is not None))
        if usual is not None:
            row.reasons.append(reason % {"own": own, "usual": _said(key, usual)})
    return row


def _said(key: str, value: float | None) -> str:
    if value is None:
        return "–"
    return _("%(seconds)s s") % {"seconds": f"{value:,.1f}"} if key == "seconds" else f"{value:.1%}"


def _spread(workers: Any, names: dict[int, str]) -> DotChart | None:
    dots = []
    for worker in reversed(workers):  # outliers are drawn last, on top
        measures = worker["measures"]
        seconds, agreement = measures["seconds"]["value"], measures["agreement"]["value"]
        if seconds is not None and agreement is not None:
            stands_out = any(measure["stands_out_from"] is not None for measure in measures.values())
            dots.append(Dot(seconds, agreement, names[worker["worker"]], stands_out))
    return dot_chart(str(_("Workers by time and agreement")), dots) if dots else None
