"""Small campaigns to export, and ways to read what came out."""

import hashlib
import io
import json

from django.core.files.base import ContentFile
from django.core.management import call_command
from django.utils import timezone

from annotation.models import Campaign, Caption, Clip, Membership
from annotation.services.clip_files import video_name
from annotation.services.stored_files import save_file

SPLITS = ("train", "dev", "test")
ANSWERS = (("台所", "男性", "皿を洗っている"), ("部屋", "人", "皿を拭いている"))


def campaign():
    return Campaign.objects.get_or_create(slug="default", defaults={"name": "台所の動作"})[0]


def add_caption(clip, phrases, worker=None, **fields):
    member = worker and Membership.objects.get_or_create(campaign=clip.campaign, name=worker)[0]
    now = timezone.now()
    fields = {"status": "approved", "basis": "read", "created_at": now, "changed_at": now} | fields
    texts = dict(zip(("place", "person", "action"), phrases, strict=True))
    return Caption.objects.create(campaign=clip.campaign, clip=clip, worker=member, **texts, **fields)


def add_clip(name, answers=ANSWERS, video=None, **fields):
    """A clip with approved captions by sato0, sato1 and so on. `video` is the bytes of its file."""
    if video:
        fields["sha256"] = hashlib.sha256(video).hexdigest()
        save_file(video_name(fields["sha256"]), ContentFile(video))
    clip = Clip.objects.create(campaign=campaign(), name=name, **fields)
    for number, phrases in enumerate(answers):
        add_caption(clip, phrases, f"sato{number}")
    return clip


def add_clips(numbers):
    """Two clips to a source, with two labels."""
    for n in numbers:
        add_clip(f"clip-{n:03}", label="ab"[n // 2 % 2], source=f"tape-{n // 2}")


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
    return output.getvalue()


def export(out, *options):
    run("export_dataset", out, *options)
    return out


def read_split(release, split):
    return [json.loads(line) for line in (release / f"{split}.jsonl").read_bytes().splitlines()]


def lines_of(release):
    return {line["clip"]: line for split in SPLITS for line in read_split(release, split)}


def splits_of(release):
    return {line["clip"]: split for split in SPLITS for line in read_split(release, split)}


def phrases_of(release):
    return [
        (name, caption["place"], caption["person"], caption["action"])
        for name, line in sorted(lines_of(release).items())
        for caption in line["captions"]
    ]


def files_of(release):
    return {
        str(path.relative_to(release)): path.read_bytes() for path in release.rglob("*") if path.is_file()
    }


def card_of(release):
    return (release / "README.md").read_text(encoding="utf-8")
