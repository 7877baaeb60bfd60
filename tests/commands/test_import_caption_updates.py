"""A corrected table corrects, and a table's other columns describe its clips."""

import json

import pytest

from annotation.models import Caption, Clip, Decision, PracticeClip, Role
from annotation.services import accounts, bulk_review, invariants, review
from annotation.services.caption_comparison import Comparison, ImportedCaption
from annotation.services.caption_import import store_captions
from pipeline.refusal import Refusal
from pipeline.text.template import Phrases
from tests.commands.caption_tables import HEADER, create_clips, get_captions, write_table
from tests.commands.importing import clips, home, refusal, run  # noqa: F401 (a fixture)

pytestmark = pytest.mark.django_db

TYPO, FIXED, OTHER = "a,公円,女性,走っている,w1", "a,公園,女性,走っている,w1", "a,道,人,歩いている,w2"


@pytest.fixture
def import_rows(tmp_path):
    create_clips("a", "b")

    def run_import(rows, *options, command=run):
        return command("import_captions", write_table(tmp_path, *rows), *options)

    yield run_import
    assert invariants.breaches() == []


@pytest.fixture
def manager(import_rows):
    campaign = Clip.objects.first().campaign
    accounts.add_user(campaign, "manager", Role.MANAGER)
    return campaign.members.get(name="manager")


@pytest.mark.parametrize("options", [[], ["--dry-run"], ["--skip-invalid"], ["--approved"]])
def test_a_changed_row_stops_the_import_and_shows_both_texts(import_rows, options):
    import_rows([TYPO])
    message = import_rows([OTHER, FIXED], *options, command=refusal)
    assert (
        'row 3: a by w1 is "公園 / 女性 / 走っている" in the file, and "公円 / 女性 / 走っている"' in message
    )
    assert "--update" in message
    assert list(Caption.with_hidden.values_list("place", "status")) == [("公円", "pending")]


def test_update_stores_a_revision_that_needs_review_again(import_rows):
    import_rows([TYPO, OTHER], "--approved")
    assert "Captions to correct: 1." in import_rows([FIXED, OTHER], "--update", "--dry-run")
    assert "Captions corrected: 1." in import_rows([FIXED, OTHER], "--update")
    assert get_captions("place", "status", "corrected") == [
        ("公園", "pending", False),
        ("道", "approved", False),
    ]
    revisions = Caption.objects.get(place="公園").revisions.order_by("version")
    assert list(revisions.values_list("place", "decision__kind")) == [("公円", None), ("公園", "import")]
    assert "Already there: 2" in import_rows([FIXED, OTHER])
    assert "differ from an earlier import: 1" in import_rows([TYPO], command=refusal)


def test_the_corrected_text_is_released(import_rows, tmp_path):
    import_rows([TYPO], "--approved")
    import_rows([FIXED], "--update", "--approved")
    run("export_dataset", tmp_path / "release")
    lines = [
        line for file in (tmp_path / "release").glob("*.jsonl") for line in file.read_bytes().splitlines()
    ]
    assert [caption["place"] for line in lines for caption in json.loads(line)["captions"]] == ["公園"]


def test_a_manager_can_undo_an_update_and_import_it_again(import_rows, manager):
    import_rows([TYPO], "--approved")
    import_rows([FIXED], "--update")
    bulk_review.undo(manager, Decision.objects.get())
    assert get_captions("place", "status") == [("公円", "approved")]
    assert "Captions corrected: 1." in import_rows([FIXED], "--update")


def test_a_fix_that_was_stored_as_surplus_still_corrects(import_rows):
    assert "1 surplus" in import_rows([TYPO, FIXED])
    assert "Already there: 2" in import_rows([TYPO, FIXED])
    import_rows([FIXED], "--update")
    assert get_captions("place", "status") == [("公園", "pending"), ("公園", "surplus")]


def test_the_same_table_leaves_a_reviewer_s_work_alone(import_rows, manager):
    import_rows([TYPO, OTHER])
    first, second = Caption.objects.order_by("pk")
    review.correct(manager, first.clip, {first.pk: 1}, Phrases("広場", "女性", "走っている"))
    review.reject(manager, second.clip, {second.pk: 1}, "wrong clip")
    assert "Already there: 2" in import_rows([TYPO, OTHER], "--update", "--approved")
    assert get_captions("place", "status") == [("広場", "pending"), ("道", "rejected")]

    import_rows(["a,庭,人,歩いている,w2"], "--update")
    assert get_captions("place", "status", "rejection")[1] == ("庭", "pending", "")


def test_a_review_during_the_import_is_not_overwritten(import_rows, manager):
    import_rows([TYPO])
    fixed = ImportedCaption("a", Phrases("公園", "女性", "走っている"), "w1")
    comparison, caption = Comparison(manager.campaign, [fixed], approved=True), Caption.objects.get()
    review.reject(manager, caption.clip, {caption.pk: 1}, "wrong clip")
    report = store_captions(manager.campaign, comparison, [])
    assert (report.updated, report.overtaken) == (0, 1)
    assert get_captions("place", "status") == [("公円", "rejected")]


def test_a_comparison_is_refused_once_another_import_has_published(import_rows, manager):
    row = ImportedCaption("b", Phrases("庭", "人", "座っている"))
    comparison = Comparison(manager.campaign, [row], approved=False)
    import_rows(["b,庭,人,座っている,"])
    with pytest.raises(Refusal, match="Another import"):
        store_captions(manager.campaign, comparison, [])
    assert Caption.with_hidden.count() == 1


def test_a_worker_is_recognised_whatever_the_width_and_spacing_of_their_name(import_rows):
    import_rows(["a,公円,女性,走っている,作業　１", "b,庭,人,座っている,作業 1"])
    import_rows(["a,公園,女性,走っている,作業_1"], "--update")
    assert get_captions("place", "worker__name") == [("公園", "作業　１"), ("庭", "作業　１")]


def test_a_row_without_a_worker_corrects_nothing_and_says_so(import_rows):
    import_rows(["b,庭,子供,走っている,"])
    output = import_rows(["b,庭,少年,走っている,"], "--update")
    assert "without a worker cannot correct" in output and 'row 2: b is "庭 / 少年 / 走っている"' in output
    assert get_captions("person") == [("子供",), ("少年",)]


def test_importing_again_with_approved_approves_only_the_file_s_captions(import_rows):
    import_rows([FIXED, OTHER, "b,庭,人,座っている,"])
    assert "Pending captions approved: 2." in import_rows([FIXED, "b,庭,人,座っている,"], "--approved")
    assert get_captions("status", "basis") == [
        ("approved", "import"),
        ("pending", ""),
        ("approved", "import"),
    ]


def test_captions_for_practice_and_removed_clips_are_reported(import_rows):
    Clip.objects.update(state=Clip.State.REMOVED, ticket=None)
    PracticeClip.objects.create(clip=Clip.objects.get(name="a"))
    rows = [FIXED, "b,庭,人,座っている,w1"]
    assert "row 2: a is a practice clip" in import_rows(rows, command=refusal)
    assert "stored but not released: b." in import_rows(rows, "--skip-invalid")
    assert get_captions("clip__name") == [("b",)]


def import_described(directory, *rows, options=(), command=run):
    lines = [f"{clip},道,人,歩いている,w{index},{rest}" for index, (clip, rest) in enumerate(rows)]
    path = write_table(directory, *lines, header=f"{HEADER},Label,source,split")
    return command("import_captions", path, "--create-clips", "--approved", *options)


def test_label_source_and_split_columns_reach_new_and_known_clips(tmp_path):
    create_clips("known")
    import_described(tmp_path, ("known.mp4", "run,tape1,Val"), ("new.mp4", ",tape2,"), ("new", "sit,,TEST"))
    assert clips("label", "source", "split") == {
        "known": ("run", "tape1", "dev"),
        "new": ("sit", "tape2", "test"),
    }


def test_a_source_column_keeps_its_clips_in_one_split(tmp_path):
    import_described(tmp_path, *((f"c{index}", f",tape{index % 12},") for index in range(60)))
    run("export_dataset", tmp_path / "release")
    assert len(set(clips("source", "split").values())) == 12


def test_contradictory_descriptions_are_refused_and_a_column_can_be_ignored(tmp_path):
    rows = ("a", ",tape1,"), ("a.mp4", ",tape2,")
    assert "two values of source, tape1 and tape2" in import_described(tmp_path, *rows, command=refusal)
    assert "its split is spare" in import_described(tmp_path, ("a", ",,spare"), command=refusal)
    assert "tape1" in import_described(tmp_path, ("a", ",tape1,train"), ("b", ",tape1,test"), command=refusal)
    assert not Clip.with_hidden.exists()
    assert "Columns ignored: source." in import_described(tmp_path, *rows, options=["--column", "source=-"])
    assert clips("source") == {"a": ""}


def test_only_update_replaces_a_label_or_source_and_nothing_replaces_a_split(tmp_path):
    import_described(tmp_path, ("a", "run,tape1,train"))
    assert "a has tape1, the file tape2" in import_described(tmp_path, ("a", "sit,tape2,test"))
    assert clips("label", "source", "split") == {"a": ("run", "tape1", "train")}
    assert "a has train, the file test" in import_described(
        tmp_path, ("a", "sit,tape2,test"), options=["--update"]
    )
    assert clips("label", "source", "split") == {"a": ("sit", "tape2", "train")}
