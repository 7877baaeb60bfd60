import json

import pytest
from django.core.management import CommandError

from annotation.models import Caption, Clip
from tests.exporters.releases import ANSWERS, add_clip, export, run

pytestmark = pytest.mark.django_db


def test_it_lists_every_change(tmp_path):
    for name in "same", "corrected", "rejected", "moved", "relabelled", "removed":
        add_clip(name, ANSWERS if name == "rejected" else ANSWERS[:1], split="train")
    old = export(tmp_path / "old")
    Caption.objects.filter(clip__name="corrected").update(place="庭")
    Caption.objects.filter(clip__name="rejected", place="部屋").update(status="rejected")
    Clip.objects.filter(name="moved").update(split="test")
    Clip.objects.filter(name="relabelled").update(label="washing")
    Clip.objects.filter(name="removed").update(state="removed")
    add_clip("added", ANSWERS[1:], split="dev")
    new = export(tmp_path / "new", "--tokenizer", "char")

    washing, drying = (" | ".join(answer) for answer in ANSWERS)
    changes = [
        tuple(json.loads(line).values()) for line in run("compare_releases", old, new, "--json").splitlines()
    ]
    assert changes == [
        ("caption added", "added", None, drying),
        ("caption changed", "corrected", washing, washing.replace("台所", "庭")),
        ("caption removed", "rejected", drying, None),
        ("caption removed", "removed", washing, None),
        ("clip added", "added", None, "dev"),
        ("clip moved", "moved", "train", "test"),
        ("clip removed", "removed", "train", None),
        ("label changed", "relabelled", None, "washing"),
        ("setting changed", "tokenizer", "unidic", "char"),
    ]
    assert "Clip moved: 1\n  moved: train -> test\n" in run("compare_releases", old, new)
    assert "have the same" in run("compare_releases", old, old)


def test_a_damaged_line_is_named(tmp_path):
    add_clip("a")
    release = export(tmp_path / "out")
    (release / "test.jsonl").write_text('{"clip": "b"}\n')
    with pytest.raises(CommandError, match=r"test.jsonl, line 1"):
        run("compare_releases", release, release)
