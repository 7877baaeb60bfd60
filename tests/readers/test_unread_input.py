"""Every part of a table is read or named, and a table of any size is read in bounded memory."""

import json
import re
import tracemalloc
import zipfile

import openpyxl
import pytest

from pipeline import spool
from pipeline.readers import files, json_rows, workbook
from pipeline.readers.caption_plan import CaptionPlan
from pipeline.readers.captions import CaptionReader
from pipeline.refusal import Refusal
from tests.readers.test_label_studio import annotation, export

HEADER = ["clip", "place", "person", "action"]
ANSWER = ["廊下", "人", "歩いている"]


def create_book(*clips):
    book = openpyxl.Workbook()
    for row in HEADER, *([clip, *ANSWER] for clip in clips):
        book.active.append(row)
    return book


def read_file(path):
    reader = CaptionReader(path)
    return [row.clip for row in reader.read_all()], reader.notes


def read_book(directory, book):
    book.save(directory / "book.xlsx")
    return read_file(directory / "book.xlsx")


@pytest.mark.parametrize(
    ("first_row", "state", "reason"),
    [
        (
            ["b", *ANSWER],
            "visible",
            'it has no column "clip" or "place" or "person" or "action". Rows in it: 2',
        ),
        ([*HEADER[:3], "verb"], "visible", 'it has no column "action". Rows in it: 2'),
        (HEADER, "hidden", "it is hidden"),
    ],
)
def test_a_sheet_that_is_not_read_is_named(tmp_path, first_row, state, reason):
    book = create_book("a")
    sheet = book.create_sheet("二日目", 0)
    sheet.append(first_row)
    sheet.append(["c", *ANSWER])
    sheet.sheet_state, book.active = state, 1
    assert read_book(tmp_path, book) == (["a"], [f'The sheet "二日目" was not read: {reason}.'])


def test_hidden_rows_are_read_and_named(tmp_path):
    book = create_book(*"abcde")
    for number in 2, 4, 5:
        book.active.row_dimensions[number].hidden = True
    assert read_book(tmp_path, book) == (
        [*"abcde"],
        ["Hidden or filtered rows, read like the others: 2, 4-5."],
    )


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (42, "0000", "0042"),
        (12345, "000", "12345"),
        (42, '"take_"000', "take_042"),
        (1042, "00\\-000", "01-042"),
        (1.1, "0.00", "1.10"),
        (1.234, "0.00", "1.234"),
        (1234, "#,##0", "1234"),
        (31092700000000, "General", "31092700000000"),
        (31092700000000, "0.00E+00", "3.11E+13"),
        (12345678901234567, "0", "1.23457E+16"),
    ],
)
def test_a_numeric_id_is_read_as_its_cell_shows_it(tmp_path, value, number_format, expected):
    book = create_book(value, 7)
    book.active["A2"].number_format = number_format
    assert read_book(tmp_path, book)[0] == [expected, "7"]


def test_a_far_stray_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = create_book("a")
    book.active["XFD1000000"].number_format = "000"  # formatting alone takes no memory
    assert read_book(tmp_path, book)[0] == ["a"]
    book.active["XFD1000000"] = "note"  # 500 GB as a dense grid
    with pytest.raises(Refusal, match=r'sheet "Sheet" reaches XFD1000000.*stray cells'):
        read_book(tmp_path, book)


def test_a_workbook_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 10**6)
    create_book("a").save(tmp_path / "book.xlsx")
    with zipfile.ZipFile(tmp_path / "book.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", b" " * 10**6)
    with pytest.raises(Refusal, match="unpacked, it is over the limit of 1 MB"):
        read_file(tmp_path / "book.xlsx")


def test_ignored_columns_and_title_rows_are_named(tmp_path):
    (tmp_path / "a.csv").write_text("第2回\n\nclip,place,person,action,,,備考\na,道,人,歩く,,x,\n", "utf-8")
    assert read_file(tmp_path / "a.csv")[1] == [
        "Rows above the header, not read: 1.",
        "Columns ignored: 備考, column 6 (no heading).",
    ]
    line = json.dumps(dict(zip(HEADER, ["a", *ANSWER], strict=True)))
    (tmp_path / "a.jsonl").write_text(f'{line}\n{line[:-1]}, "memo": 1}}')
    assert read_file(tmp_path / "a.jsonl") == (["a", "a"], ["Columns ignored: memo."])


def test_label_studio_tasks_without_an_answer_are_named(tmp_path):
    tasks = (
        ({"video": "a.mp4", "label": "run", "memo": ""}, [annotation(), annotation(was_cancelled=True)]),
        ({"video": "b.mp4"}, []),
    )
    reader = CaptionReader(export(tmp_path, *tasks))
    assert [(row.clip, row.label) for row in reader] == [("a.mp4", "run")]
    assert [note.partition(": ")[2] for note in reader.notes] == ["task 2.", "task 1, annotation 2.", "memo."]


def format_rows(suffix, row_count):
    rows = [[f"c{index % 7}", "廊下" * 50, *ANSWER[1:]] for index in range(row_count)]
    objects = [json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=False) for row in rows]
    if suffix == ".csv":
        return "\r\n".join(map(",".join, [HEADER, *rows]))
    return f"[{','.join(objects)}]" if suffix == ".json" else "\n".join(objects)


@pytest.fixture
def small_buffers(monkeypatch):
    monkeypatch.setattr(files, "SAMPLE_BYTES", 10_001)
    monkeypatch.setattr(files, "MAX_LINE_LENGTH", 10_000)
    monkeypatch.setattr(json_rows, "MAX_LINE_LENGTH", 10_000)
    monkeypatch.setattr(spool, "MAX_BUFFER_BYTES", 100_000)


@pytest.mark.parametrize(
    ("suffix", "encoding"),
    [(".csv", "cp932"), (".csv", "utf-16"), (".jsonl", "utf-8"), (".json", "utf-8-sig")],
)
def test_memory_does_not_grow_with_the_rows(tmp_path, small_buffers, suffix, encoding):
    path, peaks = tmp_path / f"a{suffix}", []
    for row_count in 2000, 8000:
        path.write_bytes(format_rows(suffix, row_count).encode(encoding))
        tracemalloc.start()
        plan = CaptionPlan(CaptionReader(path), [], create_clips=True)
        assert sum(row.phrases.place == "廊下" * 50 for _, row in plan.iter_good_rows()) == row_count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize(
    ("suffix", "ending", "cause"),
    [
        (".csv", b"\n" + b"x" * 30_000, "line 202 is over the limit of 10,000 characters"),
        (".csv", "\na,廊下,人,歩く".encode("cp932"), "it is not text in one of"),
        (".json", b"[]", "more text follows the end"),
    ],
    ids=["a long line", "a second encoding", "a second document"],
)
def test_a_fault_far_into_a_file_refuses_all_of_it(tmp_path, small_buffers, suffix, ending, cause):
    (tmp_path / f"a{suffix}").write_bytes(format_rows(suffix, 200).encode() + ending)
    with pytest.raises(Refusal, match=re.escape(cause)):
        read_file(tmp_path / f"a{suffix}")


def test_a_later_header_is_no_caption_and_sets_the_order_of_its_columns(tmp_path):
    book = create_book("a")
    for row in ["動作", "person", "place", "clip", "memo"], ["走っている", "犬", "庭", "b", "済"]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    reader = CaptionReader(tmp_path / "book.xlsx")
    assert [(row.clip, *row.phrases) for row in reader.read_all()] == [
        ("a", *ANSWER),
        ("b", "庭", "犬", "走っている"),
    ]
    assert any("memo" in note for note in reader.notes)
