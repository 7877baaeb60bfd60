import csv
import json
import multiprocessing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.phrases import generate_captions
from pipeline.paper import PAPER_STATISTICS
from pipeline.statistics import compute_statistics
from pipeline.text.template import Phrases
from tests.statistics.by_hand import assert_describes

phrase = st.sampled_from(["部屋", "屋外", "人", "2人", "部屋の中"]) | st.text(
    "でが人部屋走る𠮷A1", min_size=1
)


def compute(rows, *options):
    return compute_statistics(((clip, Phrases(*texts)) for clip, *texts in rows), *options)


@given(st.lists(st.tuples(st.integers(0, 5), phrase, phrase, phrase), min_size=1))
def test_any_captions_equal_an_independent_computation(rows):
    assert_describes(compute(rows), rows)
    assert_describes(compute(rows, "char"), rows, split=list)


def test_a_large_input_is_counted_in_child_processes_with_the_same_result(tmp_path, monkeypatch):
    (tmp_path / "pipeline").mkdir()
    (tmp_path / "pipeline" / "__init__.py").touch()
    monkeypatch.chdir(tmp_path)  # as inside a release
    rows = [(clip, *phrases) for clip, phrases in generate_captions(10_000)]
    batches = []
    assert_describes(compute(rows, "unidic", lambda *step: batches.append(step)), rows)
    assert len(batches) > 4  # so the sentences were more than one batch


def _count_sentence_words(answer):
    answer.put(compute_statistics(generate_captions(2_000))["table"]["sentence"]["vocabulary"])


def test_it_works_in_a_daemonic_process_such_as_a_celery_worker():
    context = multiprocessing.get_context("spawn")
    answer = context.Queue()
    context.Process(target=_count_sentence_words, args=[answer], daemon=True).start()
    assert answer.get(timeout=120) > 1_000


def test_sentences_are_unique_by_their_text_and_not_their_phrases():
    rows = [(1, "庭で外", "人", "寝る"), (1, "庭", "外で人", "寝る")]
    assert compute(rows)["table"]["sentence"]["unique"] == 1


def test_histograms_count_repeats_and_start_at_length_zero():
    rows = [(1, "庭", "人", "寝る"), (1, "庭", "人", "寝る"), (2, "体育館", "人", "寝る")]
    assert compute(rows)["lengths"]["place"] == [0, 2, 0, 1]


def test_no_captions_give_valid_json():
    empty = json.loads(json.dumps(compute([]), allow_nan=False))
    assert empty["captions"] == empty["table"]["sentence"]["mean"] == empty["fallback_rates"]["place"] == 0


def test_the_papers_figures_have_the_same_shape():
    ours = compute([(1, "庭", "人", "寝る")])
    assert PAPER_STATISTICS.keys() == ours.keys() - {"lengths"}
    assert PAPER_STATISTICS["table"]["place"].keys() == ours["table"]["place"].keys()
    assert round(PAPER_STATISTICS["unique_sentence_share"], 3) == 0.767


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["home/captions.csv", "japanese/phrases.csv"])
def test_real_captions_equal_an_independent_computation(real_data, name):
    with (real_data / name).open(encoding="utf-8", newline="") as file:
        rows = [(row.get("clip"), row["place"], row["person"], row["action"]) for row in csv.DictReader(file)]
    assert_describes(compute(rows), rows)
