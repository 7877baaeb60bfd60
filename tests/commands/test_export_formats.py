"""Each format, read by the tool that it is meant for."""

import csv

import pandas as pd
import pyarrow.parquet as pq
import pytest
from pycocotools.coco import COCO

from tests.exporters.releases import SPLITS, add_clip, add_clips, export, lines_of, read_split, splits_of

pytestmark = pytest.mark.django_db


def coco_ids(release):
    files = [COCO(release / "coco" / f"{split}_sentence.json") for split in SPLITS]
    return {image["file_name"]: image["id"] for file in files for image in file.imgs.values()}


@pytest.mark.parametrize("task", ["sentence", "place", "person", "action"])
def test_pycocotools_loads_every_split(tmp_path, task, monkeypatch):
    monkeypatch.setattr("exporters.formats.coco.CLIPS_PER_BATCH", 3)
    add_clips(range(10))
    add_clip('"多い"\\', [(f"部屋{n}", "𠮷田さん", "寝ている") for n in range(40)])
    out = export(tmp_path / "out", "--format", "coco")
    for split in SPLITS:
        path = out / "coco" / f"{split}_{task}.json"
        assert path.read_bytes().isascii()
        coco = COCO(path)
        found = {
            image["file_name"]: [each["caption"] for each in coco.loadAnns(coco.getAnnIds(number))]
            for number, image in coco.imgs.items()
        }
        assert found == {line["clip"]: [c[task] for c in line["captions"]] for line in read_split(out, split)}
        assert len(
            coco.loadRes([{"image_id": number, "caption": "部屋"} for number in coco.imgs]).anns
        ) == len(found)


def test_coco_ids_are_the_same_in_a_later_release(tmp_path):
    add_clips(range(5, 10))
    first = coco_ids(export(tmp_path / "first", "--format", "coco"))
    add_clips(range(5))
    assert first.items() < coco_ids(export(tmp_path / "second", "--format", "coco")).items()
    assert all(isinstance(number, int) and number < 2**53 for number in first.values())


def test_pandas_reads_json_lines_and_parquet_alike_even_when_empty(tmp_path):
    add_clips(range(4))
    out = export(tmp_path / "out", "--format", "parquet")
    for split in SPLITS:
        assert pq.read_table(out / "parquet" / f"{split}.parquet").to_pylist() == read_split(out, split)
    parquet = pd.read_parquet(out / "parquet" / "train.parquet")
    lines = pd.read_json(out / "train.jsonl", lines=True)
    assert list(parquet["clip"]) == list(lines["clip"]) == sorted(lines_of(out))
    assert list(parquet["captions"].explode()) == list(lines["captions"].explode())


def test_the_csv_is_for_excel_and_holds_no_formula(tmp_path):
    add_clip("@clip", [("=1+1", '髙橋さん,"先生"', "-歩く")], label="+label", source="-Ui5Hxbe")
    out = export(tmp_path / "out", "--format", "csv")
    assert (out / "captions.csv").read_bytes().startswith(b"\xef\xbb\xbfclip,label,")
    with (out / "captions.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    (exact,) = lines_of(out)["@clip"]["captions"]
    assert exact["place"] == "=1+1"
    assert row == {
        "clip": "'@clip",
        "label": "'+label",
        "source": "'-Ui5Hxbe",
        "split": splits_of(out)["@clip"],
        "place": "'=1+1",
        "person": '髙橋さん,"先生"',
        "action": "'-歩く",
        "sentence": '\'=1+1で髙橋さん,"先生"が-歩く',
        "worker": exact["worker"],
    }
