import csv
import json

import openpyxl
import pytest

from annotation.models import Campaign, Caption, Membership
from tests.commands.importing import clips, home, refusal, run, written  # noqa: F401 (a fixture)
from tests.media.videos import write_video
from tests.readers.test_caption_tables import FORMS, HEADER, ROWS, saved, table

pytestmark = pytest.mark.django_db

HEADING = "clip,place,person,action,worker\n"
BAD = HEADING + (
    "run/a,公園,男性,走っている,sato\n"
    "run/b,公園,男性,走っている,sato\n"
    "run/a,。,　,=走っている,kato\n"
    "run/a,公園,男性,走り,跳ぶ,goto\n"
    ",公園,男性,走っている,sato\n"
    f"run/a,{'園' * 1001},男性,走っている,ito\n"
)


@pytest.fixture
def videos(tmp_path):
    for name in "run/a.mp4", "walk/a.mp4", "walk/007.mp4":
        write_video(tmp_path / "in" / name)
    run("import_clips", tmp_path / "in")


def released(folder):
    """Each clip's split, description and phrases."""
    return {
        clip["clip"]: (
            (split, clip["label"], clip["source"], clip["licence"]),
            sorted((each["place"], each["person"], each["action"]) for each in clip["captions"]),
        )
        for split in ("train", "dev", "test")
        for clip in map(json.loads, (folder / f"{split}.jsonl").read_bytes().splitlines())
    }


def many_captions(path, count):
    rows = (
        f"c{n % 4}/-{n:03},部屋{n},男性,歩いている,w{worker}\n" for n in range(count) for worker in range(5)
    )
    return written(path, HEADING + "".join(rows))


def test_rows_find_their_clips_and_a_second_import_adds_nothing(videos, tmp_path):
    rows = "run/a,公園,男性,走る,w1\nC:\\clips\\walk\\a.mp4,道,女性,歩く,w1\n007,部屋で,人,歩く,w1\n"
    path = written(tmp_path / "captions.csv", HEADING + rows)
    assert "3, of which 0 surplus and 1 with findings" in run("import_captions", path, "--approved")
    assert dict(Caption.objects.filter(status="approved").values_list("clip__name", "place")) == {
        "run/a": "公園",
        "walk/a": "道",
        "walk/007": "部屋で",
    }
    assert "Already there: 3" in run("import_captions", path)
    assert Caption.objects.count() == 3


def test_a_refusal_lists_every_bad_row_and_imports_none(videos, tmp_path):
    message = refusal("import_captions", written(tmp_path / "bad.csv", BAD + "a,道,人,歩く,w"))
    for cause in (
        "bad.csv, row 3: unknown clip run/b",
        "row 4: it has no place or person",
        "row 5: the header has 5 cells and this row 6",
        "row 6: it has no clip",
        "row 7: a phrase is over the limit",
        "row 8: a is ambiguous: it could be run/a or walk/a",
        "--skip-invalid",
        "--create-clips",
    ):
        assert cause in message
    assert not Caption.with_hidden.exists() and not Membership.objects.exists()


def test_skipped_rows_go_to_a_file_that_can_be_corrected_and_imported(videos, tmp_path):
    path = written(tmp_path / "bad.csv", BAD)
    assert "Rows skipped: 5" in run("import_captions", path, "--skip-invalid")
    assert Caption.objects.count() == 1
    skipped = tmp_path / "bad.skipped.csv"
    rows = list(csv.DictReader(skipped.read_text("utf-8-sig").splitlines()))
    assert [row["found at"] for row in rows] == [f"row {number}" for number in range(3, 8)]
    assert rows[1]["action"] == "'=走っている"
    assert rows[2]["action"] == "" and "走り,跳ぶ,goto" in rows[2]["problem"]

    corrected = skipped.read_text("utf-8").replace("run/b", "walk/a")
    run("import_captions", written(skipped, corrected), "--skip-invalid")
    assert Caption.objects.count() == 2
    assert "bad.skipped-2.csv" in run("import_captions", path, "--skip-invalid")
    assert skipped.read_text("utf-8") == corrected


def test_a_dry_run_or_a_refusal_leaves_nothing_behind(tmp_path):
    path = written(tmp_path / "bad.csv", BAD)
    output = run("import_captions", path, "--dry-run", "--create-clips", "--skip-invalid")
    assert "Good rows: 2, for 2 clips. Clips to create: 2. Rows to skip: 4" in output
    assert "Bad rows: 4 of 6" in refusal("import_captions", path, "--dry-run", "--create-clips")
    assert "Bad rows: 6 of 6" in refusal("import_captions", path, "--skip-invalid")
    assert 'no column "action"' in refusal("import_captions", written(path, "clip,place,person\na,b,c"))
    assert "holds no captions" in refusal("import_captions", written(path, HEADING))
    assert "not a release" in refusal("import_captions", tmp_path)
    assert "FIELD is one of" in refusal("import_captions", path, "--column", "colour=x")
    assert not Campaign.objects.exists() and not list(tmp_path.glob("*skipped*"))


def test_created_clips_get_labels_licences_and_sources(tmp_path):
    path = written(
        tmp_path / "a.csv", "名前,場所,人物,動作\nnod/a001-0001Y.mp4,部屋,人,頷く\n007,部屋,人,頷く\n"
    )
    sources = written(tmp_path / "s.tsv", "youtube_id\tfile\n-x\ta001-0001Y.mp4\n")
    run("import_captions", path, "--create-clips", "--column", "clip=名前", "--sources", sources)
    assert clips("label", "licence", "source") == {
        "nod/a001-0001Y": ("nod", "CC-BY", "-x"),
        "007": ("", "", ""),
    }


def test_every_form_gives_the_same_release(tmp_path):
    book = openpyxl.Workbook()
    for row in HEADER, *ROWS:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    paths = [saved(tmp_path, form, f"{n}.txt") for n, form in enumerate([table(), *FORMS.values()])]
    releases = []
    for number, path in enumerate([*paths, tmp_path / "book.xlsx"]):
        run("import_captions", path, "--create-clips", "--approved", "--campaign", f"c{number}")
        run("export_dataset", tmp_path / f"out{number}", "--campaign", f"c{number}")
        releases.append(released(tmp_path / f"out{number}"))
    assert set(releases[0]) == {row[0] for row in ROWS}
    assert all(release == releases[0] for release in releases)


@pytest.mark.parametrize("part", ["", "captions.csv", "test.jsonl"])
def test_a_release_comes_back_with_its_splits(tmp_path, part):
    sources = written(
        tmp_path / "s.csv", "clip,source\n" + "".join(f"-{n:03},-s{n // 2}\n" for n in range(40))
    )
    run(
        "import_captions",
        many_captions(tmp_path / "a.csv", 40),
        "--create-clips",
        "--approved",
        "--sources",
        sources,
    )
    run("export_dataset", tmp_path / "first", "--seed", 7, "--format", "csv")
    run("import_captions", tmp_path / "first" / part, "--create-clips", "--approved", "--campaign", "copy")
    run("export_dataset", tmp_path / "second", "--campaign", "copy")
    first = released(tmp_path / "first")
    expected = {clip: held for clip, held in first.items() if part != "test.jsonl" or held[0][0] == "test"}
    assert expected and released(tmp_path / "second") == expected


def test_clips_whose_videos_came_first_take_the_release_s_split(videos, tmp_path):
    caption = {"place": "道", "person": "人", "action": "歩く", "sentence": "道で人が歩く", "worker": None}
    line = json.dumps({"clip": "run/a", "label": "run", "source": "s", "captions": [caption]})
    run("import_captions", written(tmp_path / "test.jsonl", line))
    assert "keep their own split, and not the file's: 1" in run(
        "import_captions", written(tmp_path / "dev.jsonl", line)
    )
    assert clips("split", "source")["run/a"] == ("test", "s")


def test_a_killed_import_shows_nothing_and_the_next_finishes_it(installation, tmp_path):
    path = many_captions(tmp_path / "a.csv", 6000)
    process = installation.start("import_captions", path, "--create-clips")
    installation.python(
        "import os\nfrom tests.support.processes import wait_until\n"
        f"wait_until(Caption.with_hidden.exists)\nos.kill({process.pid}, 9)"
    )
    process.communicate()
    counts = "print([Clip.objects.count(), Caption.objects.count(), Caption.with_hidden.count()])"
    shown_clips, shown_captions, hidden = installation.python(counts)
    assert (shown_clips, shown_captions) == (0, 0) and hidden > 0
    installation.run("import_captions", path, "--create-clips")
    assert installation.python(counts) == [6000, 30000, 30000]


@pytest.mark.real_data
def test_label_studio_s_export(real_data, tmp_path):
    path = written(tmp_path / "export.json", (real_data / "label-studio-export.json").read_text("utf-8"))
    assert "ambiguous" in refusal("import_captions", path, "--create-clips")
    options = ["--column", "clip=clip_id", "--create-clips"]
    message = refusal("import_captions", path, *options)
    assert (
        "Bad rows: 2 of 10" in message and "annotation 300395" in message and "annotation 300396" in message
    )
    assert "8, of which 1 surplus" in run("import_captions", path, *options, "--skip-invalid")
    assert Caption.objects.filter(status="surplus").count() == 1
