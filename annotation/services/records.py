"""Reading a campaign as the plain records that statistics and releases are made from."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from sys import intern

from django.db.models.functions import Coalesce

from annotation.models import Campaign, Clip, Status
from annotation.services.splits import load_video_hashes
from annotation.services.tallies import every_caption
from exporters.release import AuditRecord, ClipRecord, Review, stand_in_worker
from pipeline.progress import Progress, silent
from pipeline.splits import SplitClip
from pipeline.statistics import Statistics, compute_statistics
from pipeline.text.template import SLOTS, Phrases
from pipeline.text.tokenise import DEFAULT_TOKENIZER

ROWS_PER_FETCH = 5_000


@dataclass(frozen=True)
class Records:
    clips: list[ClipRecord]  # those to release
    all_clips: dict[int, SplitClip]  # by primary key, oldest first
    review: Review


def campaign_statistics(
    campaign: Campaign, tokenizer_name: str = DEFAULT_TOKENIZER, progress: Progress = silent
) -> Statistics:
    """Of the captions that a release would hold: the approved ones, on active clips."""
    inactive = Clip.objects.filter(campaign=campaign).exclude(state=Clip.State.ACTIVE)
    captions = every_caption(campaign).filter(status=Status.APPROVED).exclude(clip__in=inactive)
    rows = captions.values_list("clip", *SLOTS).iterator(ROWS_PER_FETCH)
    return compute_statistics(((row[0], Phrases(*row[1:])) for row in rows), tokenizer_name, progress)


def read_records(campaign: Campaign, statuses: Collection[str]) -> Records:
    """The active clips' captions in these statuses. Call it inside `snapshot`."""
    clips = Clip.objects.filter(campaign=campaign)
    inactive = dict(clips.exclude(state=Clip.State.ACTIVE).values_list("pk", "state"))
    captions, workers, review = _read_captions(campaign, statuses, inactive)
    released, all_clips, get_video_hashes = [], {}, load_video_hashes()
    rows = clips.order_by("pk").values_list(
        "pk", "name", "label", "source", "sha256", "licence", "split", "video_id"
    )
    for pk, name, label, source, sha256, licence, split, video_id in rows.iterator(ROWS_PER_FETCH):
        label, licence, split = intern(label), intern(licence), intern(split)
        all_clips[pk] = SplitClip(
            name, label, source, sha256, split, pk in captions, get_video_hashes(sha256), bool(video_id)
        )
        if pk in captions:
            writers = _with_stand_ins(workers[pk])
            released.append(ClipRecord(name, captions[pk], writers, label, source, sha256, licence))
    return Records(released, all_clips, review)


def _read_captions(
    campaign: Campaign, statuses: Collection[str], inactive: dict[int, str]
) -> tuple[dict[int, list[Phrases]], dict[int, list[str]], Review]:
    # The memberships of one crowd worker are one worker in a release.
    members = campaign.members.values_list("pk", Coalesce("primary__pseudonym", "pseudonym"))
    pseudonyms: dict[int | None, str] = {None: "", **dict(members)}
    captions, workers = defaultdict(list), defaultdict(list)
    included: Counter[tuple[str, str, bool]] = Counter()
    left_out: Counter[str] = Counter()
    texts: dict[str, str] = {}
    shared = texts.setdefault  # four phrases in five are repeats, and each is kept once
    columns = ("clip", "worker", "status", "basis", "corrected", *SLOTS)
    rows = every_caption(campaign).order_by("pk").values_list(*columns)
    for clip, worker, status, basis, corrected, place, person, action in rows.iterator(ROWS_PER_FETCH):
        if status not in statuses:
            left_out[status] += 1
        elif clip in inactive:
            left_out[inactive[clip]] += 1
        else:
            included[status, basis, corrected] += 1
            captions[clip].append(
                Phrases(shared(place, place), shared(person, person), shared(action, action))
            )
            workers[clip].append(pseudonyms[worker])
    return captions, workers, _review(campaign, included, left_out)


def _review(campaign: Campaign, included: Counter[tuple[str, str, bool]], left_out: Counter[str]) -> Review:
    approved: Counter[str] = Counter()
    for (status, basis, _), number in included.items():
        if status == Status.APPROVED:
            approved[basis] += number
    return Review(
        approved=approved,
        unreviewed=included.total() - approved.total(),
        corrected=sum(number for (_, _, corrected), number in included.items() if corrected),
        left_out=left_out,
        audits=[
            AuditRecord(audit.population, audit.sample_size, audit.errors, audit.bound)
            for audit in campaign.audits.defer("remainder").order_by("pk")
            if audit.errors is not None and audit.bound is not None
        ],
    )


def _with_stand_ins(workers: list[str]) -> list[str]:
    if all(workers):
        return workers
    free = (worker for worker in map(stand_in_worker, count(1)) if worker not in workers)
    return [worker or next(free) for worker in workers]
