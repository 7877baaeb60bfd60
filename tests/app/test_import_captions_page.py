from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.models import Caption, Clip, Decision, LogEntry, Transfer
from annotation.services import transfers
from tests.app.transferring import downloaded, finished, press, stored_files, table, use_empty_data_folder
from tests.support.lab import run_jobs

ROWS = """動画,場所,人物,動作,作業者
secret-0,台所,女性,料理している,山田
secret-1,=1+1,,<b>歩いている</b>,山田
"""


@pytest.fixture(autouse=True)
def empty_data_folder(settings, tmp_path):
    use_empty_data_folder(settings, tmp_path)


def import_rows(manager, rows=ROWS, **options):
    return finished(
        manager, "admin:import-captions", {"captions": table("答え.csv", rows, "cp932")} | options
    )


def test_a_bad_row_stops_the_import_until_it_is_skipped(manager, tmp_path):
    transfer = import_rows(manager)
    page = manager.page("admin:import-captions")
    assert "\n答え.csv, row 3: it has no person." in page
    assert str(tmp_path) not in page
    assert not Caption.objects.exists()

    assert "答え.csv" in manager.page("admin:import-again", transfer.pk)
    transfer = finished(manager, "admin:import-again", {"skip_invalid": "on", "approved": "on"}, transfer.pk)
    assert list(Caption.objects.values_list("place", "status", "worker__name")) == [
        ("台所", "approved", "山田")
    ]
    assert (transfer.state, transfer.counts["added"], transfer.counts["bad_rows"]) == ("done", 1, 1)
    assert "secret-1,'=1+1,," in downloaded(manager, transfer).decode("utf-8-sig")
    assert len(stored_files()) == 1
    assert LogEntry.objects.get(event="captions-imported", actor=manager.user).details == {"count": 1}


def test_a_dry_run_writes_nothing_and_can_then_be_imported(manager):
    transfer = import_rows(
        manager,
        "番号,ところ,人物,動作\n007,台所,女性,料理している\n",
        dry_run="on",
        create_clips="on",
        clip="番号",
        place="ところ",
        sources=table("sources.csv", "clip,source\n007,tape"),
    )
    assert transfer.counts == {"good_rows": 1, "new_clips": 1, "bad_rows": 0}
    assert "Import now" in manager.page("admin:import-captions")
    assert not Clip.objects.filter(name="007").exists()
    press(manager, transfer, "import")
    assert list(Caption.objects.values_list("clip__name", "clip__source")) == [("007", "tape")]
    assert "already been started" in press(manager, transfer, "import").text


def test_the_form_needs_a_file_with_something_in_it(manager):
    assert "required" in manager.post("admin:import-captions", {}).context["form"].errors["captions"][0]
    assert "is empty" in manager.post("admin:import-captions", {"captions": table("a.csv", "")}).text
    assert not Transfer.objects.exists()


def test_a_long_list_of_bad_rows_is_cut_on_the_page_and_whole_in_the_download(manager):
    transfer = import_rows(manager, ROWS + "unknown,台所,女性,料理している,\n" * 500)
    assert transfer.error.count("\n") <= transfers.LINES_KEPT
    assert f"… and {501 - transfer.error.count(', row ')} more." in transfer.error
    assert transfer.error.endswith("--create-clips.")
    assert downloaded(manager, transfer).count(b"\n") == 502


def test_files_that_nobody_came_back_to_are_cleared_after_a_week(manager):
    old = import_rows(manager)
    Transfer.objects.update(changed_at=timezone.now() - timedelta(days=8))
    import_rows(manager)
    assert len(stored_files()) == 2  # the new table and its bad rows
    assert manager.get("admin:transfer-download", old.pk).status_code == 404
    assert manager.page("admin:import-captions").count("Try again") == 1


def test_the_tables_that_name_a_person_can_be_forgotten(lab, manager):
    import_rows(manager)
    manager.post("admin:import-captions", {"captions": table("山田.csv", ROWS)})
    transfers.forget_caption_imports(lab.campaign)
    run_jobs()
    assert (stored_files(), Transfer.objects.count()) == ([], 0)


def test_a_corrected_table_stops_until_the_manager_chooses_to_update(manager):
    header = "clip,place,person,action,worker,備考\n"
    import_rows(manager, header + "secret-0,台所,男姓,料理している,山田,\n")
    transfer = import_rows(manager, header + "secret-0,台所,男性,料理している,山田,\n")
    assert transfer.state == "failed" and "男姓" in transfer.error and "男性" in transfer.error
    assert "--update" in manager.page("admin:import-again", transfer.pk)

    transfer = finished(manager, "admin:import-again", {"update": "on", "approved": "on"}, transfer.pk)
    assert list(Caption.objects.values_list("person", "status")) == [("男性", "approved")]
    assert (transfer.counts["updated"], Decision.objects.get().reviewer.user) == (1, manager.user)
    assert "Columns ignored: 備考." in manager.page("admin:import-captions")
