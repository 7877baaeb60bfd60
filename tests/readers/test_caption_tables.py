import csv
import datetime
import io
import json
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.readers.captions import CaptionReader, read_captions
from pipeline.refusal import Refusal
from pipeline.text.normalise import normalise_phrases

HEADER = ["clip", "place", "person", "action", "worker"]
ROWS = [
    ["007", "①番の部屋", "髙橋さん", "ギターを弾いている", "NA"],
    ["NA", "屋外", "人", "走り,跳ぶ;笑う", "ゴトウ"],
    ["ダンス/1e3", "ﾍﾔ", "人", '"はい"と言う', ""],
]
CLEAN = "clip,place,person,action,worker\n"


def table(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="captions.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def workbook(folder, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(folder / "captions.xlsx")
    return folder / "captions.xlsx"


def meaning(path, **options):
    return [[row.clip, *normalise_phrases(row.phrases), row.worker] for row in read_captions(path, **options)]


FORMS = {
    "a byte-order mark": table().encode("utf-8-sig"),
    "CP932": table().encode("cp932"),
    "Unicode text": table(delimiter="\t").encode("utf-16"),
    "semicolons": table(delimiter=";"),
    "old Mac line ends": table(lineterminator="\r"),
    "NFD": unicodedata.normalize("NFD", table()),
    "Japanese headings": table([["動画", "場所", "人物", "動作", "作業者"], *ROWS]).encode("cp932"),
    "untidy headings": table([["Clip_ID ", "PLACE", " Person", "ａｃｔｉｏｎ", "Worker"], *ROWS]),
    "another order": table([["note", *row[::-1]] for row in (HEADER, *ROWS)]),
    "a title": "動画キャプション; 第1回, 春\n\n" + table(),
    "empty rows": table([HEADER, [], ROWS[0], [""] * 5, [" "], *ROWS[1:], []]),
    "two files joined": table([HEADER, ROWS[0]]) + "\ufeff" + table([HEADER, *ROWS[1:]]),
    "a code fence": f"```csv\n{table()}```\n",
    "JSON Lines": "\r\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS),
    "a JSON array": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS], indent=1),
}
EXPECTED = [ROWS[0], ROWS[1], [ROWS[2][0], "ヘヤ", *ROWS[2][2:]]]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_means_the_same(tmp_path, form):
    assert meaning(saved(tmp_path, FORMS[form])) == EXPECTED


def test_a_workbook_means_the_same(tmp_path):
    assert (
        meaning(workbook(tmp_path, [["説明"]], [["第1回"], [], *([None, *row] for row in (HEADER, *ROWS))]))
        == EXPECTED
    )


def test_a_workbook_s_numbers_and_merged_cells_are_read_as_they_look(tmp_path):
    path = workbook(tmp_path, [HEADER, [12, "部屋", "人", "歩く", 1], [None, "屋内", "人", "走る", 2]])
    book = openpyxl.load_workbook(path)
    book.worksheets[1].merge_cells("A2:A3")
    book.save(path)
    assert [(row.clip, row.worker) for row in read_captions(path)] == [("12", "1"), ("12", "2")]


def test_an_id_that_excel_made_into_a_date_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"row 2: Excel holds 2024-01-02.* as a date"):
        read_captions(workbook(tmp_path, [HEADER, [datetime.date(2024, 1, 2), "部屋", "人", "歩く"]]))


def test_two_sheets_of_captions_are_ambiguous(tmp_path):
    with pytest.raises(Refusal, match="Sheet1 and Sheet2"):
        read_captions(workbook(tmp_path, [HEADER, ROWS[0]], [HEADER, ROWS[1]]))


def test_utf_8_is_never_taken_for_kana(tmp_path):
    assert (
        read_captions(saved(tmp_path, CLEAN + "Gië Rîvé-Foçväbî,部屋,人,歩く,d\n"))[0].clip
        == "Gië Rîvé-Foçväbî"
    )


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    path = saved(tmp_path, f'title\n\n{CLEAN}a,"二\n行",人,歩く,w\n\nb,,人,歩く,w\n')
    assert [row.where for row in read_captions(path)] == ["row 4", "row 6"]


def test_other_names_can_be_mapped(tmp_path):
    path = saved(tmp_path, "clip,id,scene,worker,action\nx,a,部屋,男性,歩く\n")
    columns = {"clip": "ID", "place": "scene", "person": "worker"}
    assert meaning(path, columns=columns) == [["a", "部屋", "男性", "歩く", ""]]


def test_the_clip_can_be_optional(tmp_path):
    path = saved(tmp_path, "place,person,action\n部屋,人,歩く\n")
    assert meaning(path, clip_required=False) == [["", "部屋", "人", "歩く", ""]]


def test_any_table_gives_sources_but_only_our_own_export_gives_licences(tmp_path):
    foreign = "clip,place,person,action,source,licence\na,部屋,人,歩く,CrowdWorks,MIT\n"
    assert read_captions(saved(tmp_path, foreign))[0][4:] == ("", "CrowdWorks", "", "", False, "")
    ours = (
        "clip,label,source,split,place,person,action,sentence,worker\n'-a,run,'-x1,dev,''=部屋,人,歩く,s,w\n"
    )
    (row,) = read_captions(saved(tmp_path, ours))
    assert (row.clip, row.label, row.source, row.split, row.phrases.place) == (
        "-a",
        "run",
        "-x1",
        "dev",
        "'=部屋",
    )


def test_a_worker_id_that_pandas_wrote_as_a_float_is_the_integer(tmp_path):
    assert read_captions(saved(tmp_path, CLEAN + "a,部屋,人,歩く,7.0\n"))[0].worker == "7"


def test_a_blank_that_pandas_wrote_is_a_blank(tmp_path):
    line = '{"clip": 7, "place": "部\u2028屋", "person": "人", "action": "歩く", "worker": NaN}'
    assert meaning(saved(tmp_path, line, "a.jsonl")) == [["7", "部屋", "人", "歩く", ""]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,部屋,人,走り,跳ぶ,w", "5 cells and this row 6"),
        ("a,人,歩く,w", "5 cells and this row 4"),
        ('a,部屋,人,"はい"と言う,w', "stray quote"),
        ("a,部屋,人," + "あ" * 200_000 + ",w", "over the limit"),
    ],
    ids=["too many cells", "too few", "a stray quote", "a long cell"],
)
def test_an_unsound_row_is_named_and_the_rest_are_read(tmp_path, row, cause):
    path = saved(tmp_path, f"{CLEAN}{row}\nb,部屋,人,歩く,w\n")
    with pytest.raises(Refusal, match=f"row 2: .*{cause}"):
        read_captions(path)
    assert [(row.clip, row.problem) for row in CaptionReader(path)][1:] == [("b", "")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "clip,place,person\n", 'no column "action". The columns found are: clip, place, person'),
        ("a.csv", "video,file,place,person,action\n", '"video" and "file" could each be the clip'),
        ("a.csv", CLEAN + 'a,"部屋,人,歩く,w\nb,部屋,人,歩く,w\n', "row 2 opens a quote"),
        ("a.csv", CLEAN + 'a,"部屋,人,歩く,w\nb,部屋",人,歩く,w\n', "row 2 opens a quote"),
        ("a.csv", b"\x89PNG\r\n\x1a\n\x81\x00\xff", "not text"),
        ("a.xlsx", "clip", "not a workbook"),
        ("a.json", '[{"clip": "a"', "not valid JSON"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        (
            "a.jsonl",
            '{"clip":"a","place":["x","y"],"person":"p","action":"a"}',
            'line 1: "place" should be one',
        ),
        ("a.jsonl", r'{"clip":"a","place":"\ud83d","person":"p","action":"a"}', "half of a character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_name_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(Refusal, match=f"(?s){name}.*{cause}"):
        read_captions(saved(tmp_path, content, name))


PHRASES = st.text(st.sampled_from("部屋髙①あガｱ\"', ;\ta"), min_size=1).map(lambda text: f"人{text}")


@given(
    st.lists(st.tuples(PHRASES, PHRASES, PHRASES), min_size=1, max_size=4),
    st.sampled_from(",\t;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp932"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_phrases_come_back_as_they_were_saved(tmp_path_factory, rows, separator, encoding, line_end):
    content = table([HEADER[1:4], *rows], delimiter=separator, lineterminator=line_end).encode(encoding)
    path = saved(tmp_path_factory.getbasetemp(), content)
    assert [row.phrases for row in read_captions(path, clip_required=False)] == rows
