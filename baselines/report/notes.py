"""What a reader must know about a run before quoting its scores."""

from collections.abc import Sequence

from baselines.release import Release
from pipeline.text.template import SLOTS

FEW_SOURCES = 30


def notes_on(release: Release, left_out: Sequence[str]) -> list[str]:
    """These hold no text from the release, so every format can print them as they are."""
    test, notes = release.test, []
    if left_out:
        notes.append(f"{len(left_out):,} of the release's clips had no features and were left out.")
    if not release.dev:
        notes.append("The dev split is empty, so each model is the one from its last epoch.")
    if len(test) == 1:
        return [*notes, "The test split has one clip: CIDEr is always 0, and the intervals mean nothing."]

    sources = {clip.source for clip in test}
    if len(sources) < FEW_SOURCES:
        videos = "one source video" if len(sources) == 1 else f"only {len(sources)} source videos"
        notes.append(f"The test clips come from {videos}: scores are rough, and intervals may be too narrow.")
    trained_on = {clip.source for clip in release.train}
    if overlapping := sum(clip.source in trained_on for clip in test):
        notes.append(
            f"{overlapping:,} test clips share a source video with training clips, which flatters scores."
        )
    if constant := [slot.upper() for slot in SLOTS if len({frozenset(c.answers(slot)) for c in test}) == 1]:
        notes.append(
            f"All test clips have the same references for {' and '.join(constant)}. "
            "CIDEr ignores what all clips share, so it is 0 there."
        )
    return notes
