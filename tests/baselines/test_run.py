"""One run on generated features, and everything that it writes."""

import json

import pytest

from baselines.__main__ import main
from pipeline.text.template import SLOTS
from tests.baselines.scenes import read_split, results_in, rows_in, write_release

MODALITIES = ("I+M", "I", "M")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    release = write_release(tmp_path_factory.mktemp("run") / "release", train=50, dev=10, test=20)
    smaller = ["--hidden-size", "48", "--epochs", "24", "--learning-rate", "0.02"]
    assert main(["run", str(release), "--features", str(release.parent / "features.npz"), *smaller]) == 0
    return release.parent / "release-baselines"


def test_every_cell_of_both_tables_is_filled(out):
    rows, tasks = rows_in(out), (*SLOTS, "sentence")
    assert set(rows) == {
        *(
            (task, system, m)
            for task in tasks
            for system in ("phrase-wise", "nearest-neighbour")
            for m in MODALITIES
        ),
        *(("sentence", "sentence-wise", modality) for modality in MODALITIES),
        *((task, system, None) for task in tasks for system in ("most-frequent", "human")),
    }
    for row in rows.values():
        assert row["signature"].startswith("tok:unidic")
        for metric in ("bleu4", "rouge_l", "cider", "exact_match"):
            low, high = row["intervals"][metric]
            assert low - 1e-9 <= row[metric] <= high + 1e-9
    assert len(results_in(out)["paired_tests"]) == 3 * 4


@pytest.mark.parametrize(
    ("task", "system"), [*((slot, "phrase-wise") for slot in SLOTS), ("sentence", "sentence-wise")]
)
def test_every_model_beats_the_most_frequent_answer(out, task, system):
    rows = rows_in(out)
    assert rows[task, system, "I+M"]["cider"] > 1.5 * rows[task, "most-frequent", None]["cider"]


@pytest.mark.parametrize("system", ["phrase-wise", "nearest-neighbour"])
def test_each_modality_sees_only_its_own_features(out, system):
    exact = {key: row["exact_match"] for key, row in rows_in(out).items()}
    assert exact["place", system, "I"] == exact["action", system, "M"] == 1
    assert max(exact["place", system, "M"], exact["action", system, "I"]) < 0.7


def test_the_phrase_wise_sentence_is_the_template_of_its_phrases(out):
    files = (out / "predictions" / f"{task}_phrase-wise_M.json" for task in (*SLOTS, "sentence"))
    columns = ([result["caption"] for result in json.loads(file.read_bytes())] for file in files)
    for place, person, action, sentence in zip(*columns, strict=True):
        assert sentence == f"{place}で{person}が{action}"


def test_the_most_frequent_answer_comes_from_training(out):
    actions = [
        c["action"] for line in read_split(out.parent / "release/train.jsonl") for c in line["captions"]
    ]
    (answer,) = {
        r["caption"] for r in json.loads((out / "predictions/action_most-frequent.json").read_bytes())
    }
    assert actions.count(answer) == max(map(actions.count, actions))


def test_the_score_command_reproduces_a_row(out, baselines):
    predictions = out / "predictions/action_phrase-wise_I.json"
    scores = json.loads(
        baselines.run("score", out.parent / "release/test.jsonl", predictions, "--task", "action", "--json")
    )
    assert scores.pop("items") == 20
    assert scores.items() <= rows_in(out)["action", "phrase-wise", "I"].items()


def test_the_kept_epoch_is_the_last_of_the_best_on_dev(out):
    for model in results_in(out)["models"]:
        assert model["kept"] == max(model["curve"], key=lambda point: (point["dev_cider"], point["epoch"]))


@pytest.mark.parametrize("name", ["tables.md", "tables.tex", "report.html"])
def test_reports_hold_the_scores_and_set_the_papers_apart(out, name):
    ours, papers = (out / name).read_text(encoding="utf-8").split("3.346")
    for row in results_in(out)["rows"]:
        assert f"{row['cider']:.3f}" in ours
    assert "1.937" in papers
    assert "another tokenizer" in ours + papers


def test_the_terminal_tables_fit_80_columns(out, baselines):
    options = ["--hidden-size", "48", "--epochs", "24", "--learning-rate", "0.02"]
    printed = baselines.run(
        "run", out.parent / "release", "--features", out.parent / "features.npz", *options
    )
    tables = printed[: printed.index("The test clips")]
    assert "Table 3" in tables
    assert (
        f"{rows_in(out)['sentence', 'sentence-wise', 'M']['cider']:.3f}" in tables[tables.index("Table 4") :]
    )
    assert max(map(len, tables.splitlines())) <= 80


def test_a_run_on_own_features_cannot_caption_videos(out, baselines):
    assert "your own features" in baselines.refuse("caption", out, "new.mp4")
