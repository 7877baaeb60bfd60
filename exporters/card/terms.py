"""The sections that say what may be done with the release, and what it cannot show."""

from collections import Counter
from collections.abc import Iterator

from exporters.card.markdown import bullets, plain, table
from exporters.release import Release
from exporters.videos import Videos
from pipeline.statistics import Statistics


def licences(release: Release, videos: Videos) -> Iterator[str]:
    settings = release.settings
    counts = Counter(clip.licence for clip in release.clips)
    yield "## Licences"
    if settings.caption_licence:
        yield f"The captions' licence: {plain(settings.caption_licence)}."
    else:
        yield "No licence is stated for the captions. Ask whoever gave you this release."
    rows = [(plain(name) or "None recorded", count) for name, count in sorted(counts.items())]
    yield table(("Licence of the video", "Clips"), rows)
    if any(counts):
        yield (
            "Clips with a recorded licence are from STAIR Actions (Yoshikawa et al., 2018), whose videos may "
            "not be passed on. Get them from its publisher."
        )
    if not settings.with_videos:
        yield "This release has no videos."
        return
    yield table(
        ("Video", "Clips"),
        [
            ("Included, without sound or metadata", len(videos.paths)),
            ("Withheld, as part of STAIR Actions", videos.withheld),
            ("Never imported", videos.missing),
        ],
    )
    if any(clip.licence and clip.name in videos.paths for clip in release.clips):
        yield "**This copy holds videos of STAIR Actions for its maker's own use. Do not pass it on.**"


def limits(release: Release, statistics: Statistics) -> Iterator[str]:
    known = [
        "Every sentence has the same pattern, so the data shows nothing of other Japanese grammar.",
        "A PERSON phrase gives a worker's impression of age or gender. It is not a fact about that person.",
        "Vocabulary sizes and scores compare only with others from the same tokenizer and dictionary.",
    ]
    if unread := statistics["captions"] - release.review.approved.get("read", 0):
        known.append(f"Captions that were not approved one by one in this campaign: {unread:,}.")
    if sourceless := sum(not clip.source for clip in release.clips):
        known.append(
            f"Clips with no recorded source: {sourceless:,}. Any that were cut from one recording, or that "
            "are edited or re-encoded copies of each other, may be in different splits."
        )
    if unseen := sum(not clip.sha256 for clip in release.clips):
        known.append(f"Clips whose video was never imported, and so not compared with others: {unseen:,}.")
    if count := release.redacted_clip_count:
        known.append(f"Clips whose id, label or source was a local path, and is shortened here: {count:,}.")
    known += [f"The {split} split is empty." for split, clips in release.splits.items() if not clips]
    yield "## Known limits"
    yield bullets(known)
