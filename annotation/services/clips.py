"""Adding clips to a campaign."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from annotation.models import Campaign, Clip, Lane
from annotation.services import slots
from annotation.services.locking import changing
from pipeline.local_paths import is_local_path
from pipeline.refusal import Refusal


@dataclass(frozen=True, slots=True)
class NewClip:
    name: str
    label: str = ""
    label_ja: str = ""
    source: str = ""
    licence: str = ""
    split: str = ""
    # These describe a video that is in the data folder, and are left out for a clip without one.
    sha256: str = ""
    seconds: float | None = None
    width: int | None = None
    height: int | None = None
    video_id: str = ""  # set where the video joins the clip `name` under another id


def add_clips(campaign: Campaign, new_clips: Sequence[NewClip]) -> None:
    """Offer playable clips to workers, in one transaction: pass a few hundred at most.

    A clip that is known without a video gets this one, and keeps what it already says of itself.
    """
    with changing(campaign):
        named = Clip.with_hidden.filter(campaign=campaign, name__in=[new.name for new in new_clips])
        known = {clip.name: clip for clip in named}
        added = Clip.with_hidden.bulk_create(
            Clip(campaign=campaign, **asdict(new)) for new in new_clips if new.name not in known
        )
        added += [_give_video(known[new.name], new) for new in new_clips if new.name in known]
        slots.recount(campaign, [clip.pk for clip in added], Lane.FRESH)


def _give_video(clip: Clip, new: NewClip) -> Clip:
    if clip.sha256 not in ("", new.sha256):
        raise Refusal(f"The clip {clip.name} is already in the campaign with another video.")
    for name, value in asdict(new).items():
        setattr(clip, name, getattr(clip, name) or value)
    if _should_take_video_id(clip):
        clip.name, clip.video_id = clip.video_id, ""
    clip.batch = None  # it no longer depends on the caption import that first named it
    clip.save()
    return clip


def _should_take_video_id(clip: Clip) -> bool:
    """The id is the same whether captions or videos come first, unless a release has published another."""
    is_more_specific = clip.video_id.count("/") >= clip.name.count("/") or is_local_path(clip.name)
    if not clip.video_id or clip.split or not is_more_specific:
        return False
    return not Clip.with_hidden.filter(campaign=clip.campaign_id, name=clip.video_id).exists()
