"""The demo campaign: generated clips, and generated captions to review."""

import tempfile
from pathlib import Path

from annotation.services.campaigns import configure, open_campaign
from annotation.services.caption_import import ImportedCaption, import_captions
from annotation.services.clip_import import import_clips
from annotation.services.sources import fill_in
from pipeline.demo import write_demo_clips
from pipeline.progress import Progress

APPROVED_CLIPS = 3
CLIPS_TO_REVIEW = 3


def add_demo(progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as folder:
        progress("Drawing the demo's clips", 0, 1)
        clips = write_demo_clips(Path(folder))
        progress("Drawing the demo's clips", 1, 1)
        campaign = open_campaign("demo")
        configure(campaign, name="デモ / Demo")
        import_clips(campaign, Path(folder), progress=progress)
    fill_in(campaign, "label_ja", {clip.clip: clip.label_ja for clip in clips})

    captions = [
        [ImportedCaption(clip.clip, phrases, f"generated-{n}") for n, phrases in enumerate(clip.captions, 1)]
        for clip in clips[: APPROVED_CLIPS + CLIPS_TO_REVIEW]
    ]
    approved, pending = captions[:APPROVED_CLIPS], captions[APPROVED_CLIPS:]
    # Something for a reviewer to find: an answer about another clip, an opinion and a guess.
    pending[0][1] = pending[0][1]._replace(phrases=clips[0].captions[0])
    for answers, slot, word in ((pending[0], "person", "かわいい"), (pending[1], "action", "たぶん")):
        phrases = answers[3].phrases
        answers[3] = answers[3]._replace(phrases=phrases._replace(**{slot: word + getattr(phrases, slot)}))
    import_captions(campaign, [each for answers in approved for each in answers], approved=True)
    import_captions(campaign, [each for answers in pending for each in answers])
