"""A caption reaches its own clip or none."""

import csv
import json
import unicodedata
from urllib.parse import quote

import openpyxl
import pytest
from django.utils.text import get_valid_filename

from annotation.models import Clip
from tests.commands.caption_tables import HEADER, create_clips, get_captions, write_table
from tests.commands.importing import clips, home, refusal, run  # noqa: F401 (a fixture)

pytestmark = pytest.mark.django_db

ANSWER = "道,人,歩いている"
UPLOADED = ["玄関 2", "洗濯・夜", "shot (3)", "ダンス", "plain"]


@pytest.mark.parametrize(
    "reference",
    ["D:\\videos\\sitting\\k7.mp4", "/mnt/sitting/k7.mp4", "s3://bucket/sitting/k7.mp4", "sitting/k7"],
)
def test_a_path_in_another_directory_is_unknown_and_create_clips_is_not_advised(tmp_path, reference):
    create_clips("jumping/k7")
    message = refusal("import_captions", write_table(tmp_path, f"{reference},{ANSWER},w"))
    assert "row 2: unknown clip" in message and "(there is jumping/k7)" in message
    assert "--create-clips" not in message and get_captions() == []


def test_a_clip_created_from_another_directory_keeps_that_directory(tmp_path):
    create_clips("jumping/k7")
    output = run(
        "import_captions", write_table(tmp_path, f"D:\\v\\sitting\\k7.mp4,{ANSWER},w"), "--create-clips"
    )
    assert get_captions("clip__name", "clip__label") == [("sitting/k7", "sitting")]
    assert "sitting/k7 (there is jumping/k7)" in output


@pytest.mark.parametrize(
    "references", [("/day1/run/a.mp4", "/day2/run/a.mp4"), ("/run/a.mp4#t=0,5", "/run/a.mp4#t=5,10")]
)
def test_two_videos_never_share_one_clip(tmp_path, references):
    create_clips("run/a")
    message = refusal(
        "import_captions", write_table(tmp_path, *(f'"{each}",{ANSWER},' for each in references))
    )
    assert message.count("would all be the clip run/a") == 2


@pytest.mark.parametrize(
    ("references", "expected"),
    [
        (["C:\\Users\\u1\\run\\a.mp4", "C:\\Users\\u2\\b.mp4"], {"run/a", "b"}),
        (["/home/u1/run/a.mp4", "/mnt/walk/b.mp4"], {"run/a", "mnt/walk/b"}),
        (["/home/u1/set/home/a.mp4", "/home/u1/set/out/far/b.mp4"], {"home/a", "out/far/b"}),
        (["/data/local-files/?d=home/u1/a.mp4", "/data/local-files/?d=home/u1/b.mp4"], {"a", "b"}),
        (["/export/home1/u1/a.mp4", "/export/home1/u2/b.mp4"], {"a", "b"}),
        (["/media/u1/USB/a.mp4", "/media/u2/SSD/b.mp4"], {"USB/a", "SSD/b"}),
        (["C:\\Documents and Settings\\u1\\a.mp4", "C:\\Documents and Settings\\u2\\b.mp4"], {"a", "b"}),
        (["/srv/media/walk/a.mp4", "/srv/media/run/a.mp4"], {"walk/a", "run/a"}),
    ],
)
def test_created_ids_hold_no_home_directory(tmp_path, references, expected):
    run(
        "import_captions",
        write_table(tmp_path, *(f"{each},{ANSWER}," for each in references)),
        "--create-clips",
    )
    assert set(clips("label")) == expected


def test_one_table_for_each_directory_creates_separate_clips(tmp_path):
    for directory in "cooking", "falling", "cooking":
        table = write_table(tmp_path, f"C:\\clips\\{directory}\\001.mp4,{ANSWER},")
        run("import_captions", table, "--create-clips")
    assert clips("label") == {"cooking/001": "cooking", "falling/001": "falling"}


def write_in_format(directory, suffix, rows):
    path, header = directory / f"captions{suffix}", HEADER.split(",")
    if suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in header, *rows:
            book.active.append(row)
        book.save(path)
    elif suffix == ".csv":
        write_table(directory, *(",".join(row) for row in rows))
    else:
        objects = [dict(zip(header, row, strict=True)) for row in rows]
        path.write_text(json.dumps(objects) if suffix == ".json" else "\n".join(map(json.dumps, objects)))
    return path


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".json", ".jsonl"])
def test_ids_that_excel_destroyed_are_refused_in_every_format(tmp_path, suffix):
    damaged = ["#NAME?", "#REF!", "3.10927E+12", "1E+15", "3月4日", "4-Mar", "2031/3/4"]
    rows = [[clip, *ANSWER.split(","), "w"] for clip in [*damaged, "1e3", "2031-03-04", "#7"]]
    path = write_in_format(tmp_path, suffix, [*rows, ["a", *ANSWER.split(","), "#NAME?"]])
    message = refusal("import_captions", path, "--create-clips")
    assert "Bad rows: 8 of 11" in message and all(clip in message for clip in damaged)
    run("import_captions", path, "--create-clips", "--skip-invalid")
    assert set(clips("label")) == {"1e3", "2031-03-04", "#7"}


@pytest.mark.parametrize("number", ["3.10927E+12", "12345678901234567.0"])
def test_a_json_number_that_lost_digits_is_refused(tmp_path, number):
    (tmp_path / "a.jsonl").write_text(f'{{"clip": {number}, "place": "a", "person": "b", "action": "c"}}')
    assert "Excel has rounded" in refusal("import_captions", tmp_path / "a.jsonl", "--create-clips")


def test_a_video_that_is_really_named_as_a_date_is_found(tmp_path):
    create_clips("3月4日")
    run("import_captions", write_table(tmp_path, f"3月4日,{ANSWER},w"))
    assert get_captions("clip__name") == [("3月4日",)]


def test_an_id_without_its_zeros_does_not_create_a_second_clip(tmp_path):
    create_clips("walk/0042")
    assert "42 may be walk/0042" in refusal(
        "import_captions", write_table(tmp_path, f"42,{ANSWER},w"), "--create-clips"
    )
    assert Clip.objects.count() == 1


def write_label_studio_export(directory, export_format, storage, file_names):
    """One annotation for each upload, whose place is the upload's index."""
    flat, tasks = [], []
    for index, name in enumerate(file_names):
        key = f"upload/9/{index:08x}-{get_valid_filename(name)}"
        url = {
            "local": f"/data/{quote(key)}",
            "s3": key,
            "proxy": f"/storage-data/uploaded/?filepath={quote(key)}",
        }
        texts = {"place": f"部屋{index}", "person": "人", "action": "歩いている"}
        result = [{"from_name": slot, "value": {"text": [text]}} for slot, text in texts.items()]
        tasks.append(
            {
                "id": index,
                "data": {"video": url[storage]},
                "annotations": [{"completed_by": 1, "result": result}],
            }
        )
        flat.append({"video": url[storage], "id": index, "annotator": 1, **texts})
    path = directory / ("export.csv" if export_format == "CSV" else "export.json")
    with path.open("w", encoding="utf-8", newline="") as file:
        if export_format == "CSV":
            csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(
                [flat[0], *(row.values() for row in flat)]
            )
        else:
            json.dump(tasks if export_format == "JSON" else flat, file)
    return path


@pytest.mark.parametrize("storage", ["local", "s3", "proxy"])
@pytest.mark.parametrize("export_format", ["JSON", "JSON-MIN", "CSV"])
def test_label_studio_s_renamed_uploads_find_their_clips(tmp_path, export_format, storage):
    create_clips(*(f"home/{name}" for name in UPLOADED))
    file_names = [unicodedata.normalize("NFD", f"{name}.mp4") for name in UPLOADED]
    run("import_captions", write_label_studio_export(tmp_path, export_format, storage, file_names))
    assert dict(get_captions("place", "clip__name")) == {
        f"部屋{index}": f"home/{name}" for index, name in enumerate(UPLOADED)
    }


@pytest.mark.parametrize("export_format", ["JSON", "JSON-MIN", "CSV"])
@pytest.mark.parametrize(
    ("clip_names", "file_names"),
    [
        (["shot (3)", "shot_3"], ["shot (3).mp4"]),
        (["a", "run/a"], ["a.mp4"]),
        (["a"], ["a.mp4", "a.mp4"]),
        ([], ["shot (3).mp4", "shot 3.mp4"]),
    ],
)
def test_an_upload_that_could_be_two_videos_is_refused(tmp_path, export_format, clip_names, file_names):
    create_clips(*clip_names)
    path = write_label_studio_export(tmp_path, export_format, "local", file_names)
    assert "ambiguous" in refusal("import_captions", path, "--create-clips")
    assert get_captions() == []
