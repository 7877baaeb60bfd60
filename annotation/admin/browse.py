"""The dataset, clip by clip."""

from collections import defaultdict

from django.http import HttpRequest, HttpResponse

from annotation.filters import CaptionFilter
from annotation.models import Caption, Clip, Membership, Role
from annotation.services.search import find_clips_by_name
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.shown import marked_phrases

CLIPS_PER_PAGE = 18
# A search stops here, so that a word which is in every caption costs no more than a rare one.
MOST_MATCHES = 10_000


@campaign_page(Role.REVIEWER)
def browse(request: HttpRequest, reviewer: Membership) -> HttpResponse:
    """All clips, or a label's, by name. Or those whose name matches, then those with a caption that does."""
    search = CaptionFilter(reviewer.campaign, request.GET)
    clips = Clip.objects.filter(campaign=reviewer.campaign)
    matches: dict[int, int] = {}
    if search.chosen.keys() <= {"label"}:
        page = page_of(request, clips.filter(**search.chosen).order_by("name"), CLIPS_PER_PAGE)
        listed = list(page)
    else:
        matches = dict(search.captions().order_by("-pk").values_list("pk", "clip")[:MOST_MATCHES])
        clip_ids = [*_list_named_clip_ids(search), *matches.values()]
        page = page_of(request, [*dict.fromkeys(clip_ids)], CLIPS_PER_PAGE)
        found = Clip.with_hidden.in_bulk(list(page))
        listed = [found[pk] for pk in page]
    captions = defaultdict(list)
    for caption in Caption.objects.filter(clip__in=listed).select_related("worker").order_by("pk"):
        captions[caption.clip_id].append((caption, marked_phrases(caption.phrases, caption.phrases)))
    return show(
        request,
        reviewer,
        "admin/browse.html",
        filter=search,
        page=page,
        clips=[(clip, captions[clip.pk]) for clip in listed],
        matching=matches,
        cut_at=MOST_MATCHES if len(matches) == MOST_MATCHES else None,
    )


def _list_named_clip_ids(search: CaptionFilter) -> list[int]:
    """Return the clips that the search names, with or without captions, unless it filters on captions."""
    conditions = search.chosen
    text = conditions.pop("q", "")
    if not text or conditions.keys() - {"label"}:
        return []
    clips = Clip.objects.filter(pk__in=find_clips_by_name(search.campaign, text), **conditions)
    return list(clips.order_by("name").values_list("pk", flat=True)[:MOST_MATCHES])
