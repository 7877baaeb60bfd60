import base64
import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import User
from tests.app.visitors import Visitor, links_in, member_called
from tests.support.lab import GOOD, Lab


def upload(manager, text, encoding="utf-8"):
    table = SimpleUploadedFile("名簿.csv", text.encode(encoding))
    return manager.post("admin:accounts", {"table": table, "role": "worker"})


def confirm(manager, preview):
    return manager.post("admin:accounts", {"confirmed": preview.context["confirmed"]})


def test_a_table_from_japanese_excel_gives_a_sheet_of_links_that_work_once(lab, manager):
    preview = upload(manager, "名簿\r\n\r\n氏名,役割\r\n髙橋 一郎,レビュアー\r\n@sato,\r\n", "cp932")
    page = confirm(manager, preview).text
    sheet = base64.b64decode(re.search('base64,([^"]+)', page)[1]).decode("utf-8-sig")
    _, first, second = csv.reader(io.StringIO(sheet))
    assert [first[:2], second[:2]] == [["髙橋 一郎", "Reviewer"], ["'@sato", "Worker"]]
    assert Visitor(lab, second[2]).member == member_called("@sato")
    assert not Visitor(lab, second[2]).is_in


@pytest.mark.parametrize("encoding", ["euc_jp", "cp932", "utf-16"])
def test_names_from_a_file_are_shown_before_any_account_is_made(manager, encoding):
    preview = upload(manager, "name\r\n中田\r\n林\r\n西村\r\n", encoding)
    shown = re.findall("<tr><th>([^<]+)</th><td", preview.text)
    assert len(shown) == 3
    assert encoding == "euc_jp" or shown == ["中田", "林", "西村"]
    assert User.objects.count() == 1
    confirm(manager, preview)
    assert [user.username for user in User.objects.order_by("pk")[1:]] == shown


def test_confirming_checks_the_names_and_roles_again(lab, manager):
    preview = upload(manager, "name\naoki\nbaba\n")
    lab.person("Baba")
    assert "row 3 (baba): This name is taken" in confirm(manager, preview).text
    assert manager.post("admin:accounts", {"confirmed": "forged"}).status_code == 404
    assert User.objects.count() == 2


def test_names_can_be_typed(manager):
    response = manager.post("admin:accounts", {"names": "aoki\r\n\r\nbaba", "role": "worker"})
    assert len(links_in(response, "sign-in")) == 2


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("elsewhere,", "row 3 (elsewhere): This name is taken"),
        ("imported,", "row 3 (imported): This name is taken"),
        ("Fine,", "row 3 (Fine): This name is taken"),
        ("boss,manager", "row 3 (boss): Only the owner"),
        ("x,chief", "名簿.csv: row 3: the role chief"),
        (",worker", "row 3 (): A name is"),
        ("\n".join(f"n{number}," for number in range(500)), "it lists 501 people"),
    ],
    ids=lambda text: text[:12],
)
def test_one_bad_row_makes_no_account_and_gives_no_link(lab, manager, rows, cause):
    Lab(slug="other").person("elsewhere")
    lab.imported([(0, GOOD, "imported")])
    response = upload(manager, f"name,role\nfine,\n{rows}\n")
    assert cause in response.text
    assert not links_in(response, "sign-in")
    assert User.objects.count() == 2
