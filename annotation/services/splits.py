"""A campaign's stored split: a clip is given one at its first export, and keeps it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from annotation.models import Campaign, Clip
from annotation.services.bulk_sql import update_rows
from annotation.services.clip_files import VIDEO_PREFIX, video_name
from annotation.services.locking import changing
from annotation.services.stored_files import load_records
from pipeline.refusal import Refusal
from pipeline.splits import Leak, SplitClip, assign_splits, validate_splits

SEEDS = range(-(2**63), 2**63)
NEW_SPLIT = "--new-split deals every clip again, so scores on earlier releases will no longer compare."


@dataclass(frozen=True)
class SplitRequest:
    """An omitted seed or method means the stored one."""

    seed: int | None = None
    split_by: str | None = None
    new: bool = False


@dataclass(frozen=True)
class SplitPlan:
    seed: int
    split_by: str
    splits: Mapping[str, str]  # by the name of each clip to release
    changes: Mapping[int, str]  # by primary key
    # What was stored when the plan was made.
    earlier_settings: tuple[int | None, str]
    earlier_splits: Mapping[int, str]


def split_settings(campaign: Campaign, request: SplitRequest) -> tuple[int, str]:
    seed = (campaign.split_seed or 0) if request.seed is None else request.seed
    split_by = request.split_by or campaign.split_by or "source"
    if seed not in SEEDS:
        raise Refusal(f"The seed must be from {SEEDS[0]} to {SEEDS[-1]}.")
    if campaign.split_by and not request.new and (seed, split_by) != (campaign.split_seed, campaign.split_by):
        raise Refusal(
            f"This campaign was split with --seed {campaign.split_seed} --split-by {campaign.split_by}, and "
            f"its clips keep their splits. Leave those options out, or add --new-split.\n{NEW_SPLIT}"
        )
    return seed, split_by


def load_video_hashes() -> Callable[[str], tuple[str, ...]]:
    """Return a function from the SHA-256 of an original to `SplitClip.video_hashes`."""
    records = load_records(VIDEO_PREFIX)

    def get_video_hashes(sha256: str) -> tuple[str, ...]:
        record = records.get(video_name(sha256))
        return (record.sha256, record.frames_sha256) if record else ()

    return get_video_hashes


def validate_given_splits(
    slug: str, splits: Mapping[str, str], sources: Mapping[str, str], split_by: str | None = None
) -> None:
    """Raise `Refusal` if storing `splits` and `sources` would put related clips in different splits.

    Both are by clip name, and an unknown name is a new clip. `split_by` defaults to the campaign's method.
    """
    if not any(splits.values()):
        return
    campaign = Campaign.objects.filter(slug=slug).first()
    get_video_hashes = load_video_hashes()
    rows = Clip.objects.filter(campaign__slug=slug).values_list("name", "source", "sha256", "split")
    stored = {name: values for name, *values in rows}
    clips = []
    for name in dict.fromkeys([*stored, *splits, *sources]):
        source, sha256, split = stored.get(name, ("", "", ""))
        source, split = sources.get(name) or source, splits.get(name) or split
        clips.append(SplitClip(name, "", source, sha256, split, video_hashes=get_video_hashes(sha256)))
    try:
        given = {name for name, split in splits.items() if split}
        validate_splits(clips, given, split_by or (campaign and campaign.split_by) or "source")
    except Leak as leak:
        advice = "Nothing was imported. Give these clips one split, or remove the split column."
        raise Refusal(f"{leak}\n{advice}") from leak


def plan_split(campaign: Campaign, clips: Mapping[int, SplitClip], request: SplitRequest) -> SplitPlan:
    seed, split_by = split_settings(campaign, request)
    dealt = [clip._replace(split="") if request.new else clip for clip in clips.values()]
    try:
        splits = assign_splits(dealt, seed, split_by)
    except Leak as leak:
        advice = f"Nothing was written. To split again, add --new-split.\n{NEW_SPLIT}"
        if split_by == "source" and not campaign.split_by:
            advice += (
                "\nIf these splits come from a release that was split by clip, --split-by clip keeps them."
            )
        raise Refusal(f"{leak}\n{advice}") from leak
    wanted = {pk: splits.get(clip.name, clip.split) for pk, clip in zip(clips, dealt, strict=True)}
    return SplitPlan(
        seed,
        split_by,
        splits,
        changes={pk: split for pk, split in wanted.items() if split != clips[pk].split},
        earlier_settings=(campaign.split_seed, campaign.split_by),
        earlier_splits={pk: clip.split for pk, clip in clips.items()},
    )


@contextmanager
def storing_split(campaign: Campaign, plan: SplitPlan) -> Iterator[None]:
    """Commit the plan, and put back what was there before if the release then cannot be moved into place."""
    with changing(campaign):
        stored = dict(Clip.objects.filter(campaign=campaign).values_list("pk", "split"))
        if _was_overtaken(campaign, stored, plan):
            raise Refusal(
                "The campaign's split changed during this export. Nothing was written: run it again."
            )
        settings = campaign.split_seed, campaign.split_by
        changes = {pk: split for pk, split in plan.changes.items() if split != stored.get(pk)}
        _write(campaign, (plan.seed, plan.split_by), changes)
    try:
        yield
    except OSError:
        with changing(campaign):
            _write(campaign, settings, {pk: plan.earlier_splits[pk] for pk in changes})
        raise


def _was_overtaken(campaign: Campaign, stored: Mapping[int, str], plan: SplitPlan) -> bool:
    """Whether another export has stored anything that this plan neither saw nor would store itself."""
    if (campaign.split_seed, campaign.split_by) not in (plan.earlier_settings, (plan.seed, plan.split_by)):
        return True
    return any(
        split not in (plan.earlier_splits.get(pk, ""), plan.changes.get(pk)) for pk, split in stored.items()
    )


def _write(campaign: Campaign, settings: tuple[int | None, str], splits: Mapping[int, str]) -> None:
    campaign.split_seed, campaign.split_by = settings
    campaign.save(update_fields=["split_seed", "split_by"])
    update_rows(Clip, ["split"], splits.items())
