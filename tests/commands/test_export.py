import json

import pytest
from django.core.management import CommandError

from annotation.models import Caption, CaptionImport, Membership
from annotation.models.campaigns import PSEUDONYM
from tests.exporters.releases import (
    ANSWERS,
    add_caption,
    add_clip,
    add_clips,
    campaign,
    export,
    files_of,
    lines_of,
    phrases_of,
    read_split,
)
from tests.statistics.by_hand import assert_describes

pytestmark = pytest.mark.django_db


def test_one_caption_is_a_release(tmp_path):
    add_clip("洗う/001", ANSWERS[:1], label="洗う")
    Caption.objects.update(sentence="a sentence from before a correction")
    out = export(tmp_path / "new" / "out")
    caption = {
        "place": "台所",
        "person": "男性",
        "action": "皿を洗っている",
        "sentence": "台所で男性が皿を洗っている",
        "worker": Membership.objects.get().pseudonym,
    }
    unknown = dict.fromkeys(["source", "video", "licence", "sha256"])
    assert read_split(out, "train") == [
        {"clip": "洗う/001", "label": "洗う", **unknown, "captions": [caption]}
    ]
    assert read_split(out, "dev") == read_split(out, "test") == []
    assert {path.name for path in out.iterdir()} == {
        *("train.jsonl", "dev.jsonl", "test.jsonl", "stats.json", "manifest.json", "README.md"),
        *("croissant.json", "baselines", "pipeline", "requirements.txt"),
    }
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    ("options", "places"), [([], ["approved"]), (["--include-unreviewed"], ["approved", "pending"])]
)
def test_which_captions_it_holds_and_its_statistics_describe(tmp_path, options, places):
    clip = add_clip("a", [])
    for status in "approved", "pending", "rejected", "surplus":
        add_caption(clip, (status, "人", "寝ている"), status=status)
    add_caption(clip, ("hidden", "人", "寝ている"), batch=CaptionImport.objects.create(campaign=campaign()))
    add_clip("reported", state="reported")
    add_clip("removed", state="removed")
    add_clip("uncaptioned", [])

    out = export(tmp_path / "out", *options, "--tokenizer", "char")
    expected = [("a", place, "人", "寝ている") for place in places]
    assert phrases_of(out) == expected
    assert list(lines_of(out)) == ["a"]
    assert_describes(json.loads((out / "stats.json").read_bytes()), expected, split=list)


def test_no_file_holds_a_name_and_every_caption_of_a_clip_has_its_own_pseudonym(tmp_path):
    clip = add_clip("a")
    add_caption(clip, ANSWERS[0])
    add_caption(clip, ANSWERS[0])
    out = export(tmp_path / "out", "--format", "csv", "--format", "coco")
    workers = {caption["worker"] for caption in lines_of(out)["a"]["captions"]}
    assert len(workers) == 4
    assert all(map(PSEUDONYM.fullmatch, workers))
    assert [name for name, content in files_of(out).items() if b"sato0" in content] == []


def test_the_same_data_and_settings_give_the_same_bytes(tmp_path):
    add_clips(range(30))
    formats = ["--format", "coco", "--format", "parquet", "--format", "csv"]
    first = export(tmp_path / "first", *formats)
    assert files_of(export(tmp_path / "second", *formats[2:], *formats[:2])) == files_of(first)


def test_nothing_approved_is_refused_with_the_cause(tmp_path):
    add_caption(add_clip("a", []), ANSWERS[0], status="pending")
    with pytest.raises(CommandError, match=r"no approved captions.*review: 1\..*--include-unreviewed"):
        export(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["out", "out/notes.txt"])
def test_it_overwrites_nothing(tmp_path, name):
    add_clip("a")
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(CommandError, match="already exists"):
        export(tmp_path / "out")
    assert files_of(tmp_path) == {name: b"mine"}
    assert campaign().split_seed is None


def test_an_empty_folder_is_filled_unless_it_is_the_current_one(tmp_path, monkeypatch):
    add_clip("a")
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="current folder"):
        patch.chdir(tmp_path)
        export(".")
    assert list(lines_of(export(tmp_path))) == ["a"]


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    add_clip("a")
    (tmp_path / "file").touch()
    with pytest.raises(CommandError, match=r"Cannot write the release to .*file/out"):
        export(tmp_path / "file" / "out")
