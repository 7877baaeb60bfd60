import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from pipeline.completion_codes import codes_in, new_code
from tests.app.crowd_platforms import get_verdicts
from tests.app.visitors import Visitor, crowd_link
from tests.support.lab import Lab


@pytest.fixture
def codes(lab, manager):
    link = crowd_link(manager, batch_size=1)
    return [Visitor(lab, link).do_batch() for _ in range(2)]


def full_width(text):
    return "".join(chr(ord(character) + 0xFEE0) for character in text)


def test_reused_and_forged_codes_are_caught(manager, codes):
    first, second = codes
    almost = first[:-1] + ("2" if first[-1] != "2" else "3")
    pasted = "\n".join(
        ["done!", "no code", first, almost, "", full_width(first.lower()), f" {second.lower()} "]
    )
    assert get_verdicts(manager, pasted) == ["Unknown", "Unknown", "Valid", "Unknown", "Reused", "Valid"]


def test_a_code_is_valid_in_one_check_only(manager, codes):
    first, second = codes
    assert get_verdicts(manager, f"{first}\n{first}") == ["Valid", "Reused"]
    assert get_verdicts(manager, f"{first}\n{first}") == ["Accepted before", "Reused"]
    assert get_verdicts(manager, f"{second}\n{first}") == ["Valid", "Reused"]


def test_a_longer_export_tells_old_submissions_from_cheats(manager, codes):
    first, second = codes
    header = "作業一覧\n\nワーカー名,状態,完了コード,確認用\n"
    table = SimpleUploadedFile("a.csv", f"{header}青木,未承認,{first},{first}\n".encode("cp932"))
    assert get_verdicts(manager, table=table) == ["Valid"]
    later = f"{header}馬場,,{first},\n青木,承認,{first},\n千葉,,コードは{second}です,\n土井,,,\n"
    assert get_verdicts(manager, later.replace(",", "\t")) == [
        "Reused",
        "Accepted before",
        "Valid",
        "Unknown",
    ]


def test_a_workbook_is_read(manager, codes):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [["ID", "Code"], ["good knowledge of the task", codes[0]], [2, 1234]]:
        book.active.append(row)
    book.save(file)
    assert get_verdicts(manager, table=SimpleUploadedFile("a.xlsx", file.getvalue())) == ["Valid", "Unknown"]


def test_each_sheet_has_its_own_header_and_a_hidden_one_is_named(manager, codes):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in {
        "A": [["Name", "Code"], ["aoki", codes[0]]],
        "B": [["コード", "ワーカー名"], [codes[1], "baba"]],
        "Old": [[codes[0]]],
    }.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    sheet.sheet_state = "hidden"
    book.save(file)
    page = manager.post("admin:codes", {"table": SimpleUploadedFile("a.xlsx", file.getvalue())})
    assert [row["verdict"] for row in page.context["checked"]] == ["valid", "valid"]
    assert "Old&quot; was not read" in page.text


def test_a_resaved_table_gives_the_same_submissions(manager, codes):
    assert get_verdicts(manager, f"作業ID,コード\n1234567,{codes[0]}") == ["Valid"]
    for number in ('"1,234,567"', "1234567.0"):
        assert get_verdicts(manager, f"```\n作業ID,コード\n{number},{codes[0]}\n```") == ["Accepted before"]
    page = manager.post("admin:codes", {"codes": f'名前,コード\n青木,"{codes[0]}\n馬場,{codes[1]}'}).text
    assert "row 2 opens a quote that is never closed" in page
    header_only = SimpleUploadedFile("a.csv", "作業ID,コード\n".encode())
    assert "a.csv: it lists no submissions" in manager.post("admin:codes", {"table": header_only}).text


def test_another_campaigns_code_is_unknown(manager, codes):
    assert get_verdicts(Lab(slug="other").person("boss", "manager"), codes[0]) == ["Unknown"]
    assert get_verdicts(manager, codes[0]) == ["Valid"]


@given(st.sampled_from([str.lower, full_width, str]), st.sampled_from(" -ー　"), st.integers(0, 14))
def test_a_code_is_found_however_it_is_typed(change, gap, at):
    code = new_code()
    assert codes_in(f"完了：{change(code[:at])}{gap}{change(code[at:])}。") == [code]
