import json
import subprocess
import sys
import unicodedata

import pytest

from benchmarks.baselines.coco_scores import coco_scores
from tests.baselines.scenes import line_of, write_split

REFERENCES = {1: ["台所 で 男性 が 水 を 飲む", "部屋 で 人 が 水 を 飲む"], 2: ["公園 で ２ 人 が 踊る"]}
RESULTS = {1: "台所 で 人 が 水 を 飲む", 2: "公園 で 2 人 が 踊る 。"}


def write_json(path, value, **options):
    path.write_text(json.dumps(value, ensure_ascii=False), **{"encoding": "utf-8"} | options)
    return path


def as_results(predictions):
    return [{"image_id": image_id, "caption": caption} for image_id, caption in predictions]


@pytest.fixture
def references(tmp_path):
    annotations = as_results((image_id, text) for image_id in REFERENCES for text in REFERENCES[image_id])
    images = [{"id": 1, "file_name": "飲む/グラス"}, {"id": 2, "file_name": "clip"}]
    return write_json(tmp_path / "references.json", {"images": images, "annotations": annotations})


@pytest.fixture
def score(baselines, references, tmp_path):
    def score(predictions, *options, against=references, **writing):
        results = write_json(tmp_path / "results.json", as_results(predictions), **writing)
        return json.loads(baselines.run("score", against, results, "--json", *options))

    return score


def test_space_is_a_plain_split(score):
    scores = score(RESULTS.items(), "--tokenizer", "space")
    assert scores["signature"] == "tok:space|norm:no|metrics:coco-1.2"
    for metric, value in coco_scores(list(RESULTS.values()), list(REFERENCES.values())).items():
        assert scores[metric] == pytest.approx(value, abs=1e-9)


def test_the_default_ignores_spaces_widths_and_a_full_stop(score):
    scores = score(RESULTS.items())
    assert scores["exact_match"] == 0.5
    assert scores["signature"].startswith("tok:unidic-lite-")


@pytest.mark.parametrize(
    "ids", [("1", "2"), (1.0, 2.0), (unicodedata.normalize("NFD", "飲む/グラス"), "clip")]
)
def test_ids_may_be_text_or_the_clip_and_in_any_order(score, ids):
    assert score(list(zip(ids, RESULTS.values(), strict=True))[::-1]) == score(RESULTS.items())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_score_the_same(score, encoding):
    assert score(RESULTS.items(), encoding=encoding) == score(RESULTS.items())


@pytest.mark.parametrize("clips", [["a"], ["a", "b", "c"]])
def test_a_split_serves_as_references_for_any_slot(score, tmp_path, clips):
    lines = [line_of(clip) for clip in clips]
    lines[0]["captions"].append({"place": "廊\u2028下", "person": "annotations", "action": "clip"})
    write_split(tmp_path / "test.jsonl", lines)
    actions = [(line["clip"], line["captions"][0]["action"]) for line in lines]
    assert score(actions, "--task", "action", against=tmp_path / "test.jsonl")["exact_match"] == 1
    assert score(actions, against=tmp_path / "test.jsonl")["exact_match"] == 0


@pytest.mark.parametrize(
    ("results", "message"),
    [
        (as_results([(1, "a")]), "no prediction for 2"),
        (as_results([(1, "a"), (2, "b"), ("2", "c")]), "more than one prediction for 2"),
        (as_results([(1, "a"), (2, "b"), (3, "c")]), "no reference for 3"),
        (as_results([(1, "a"), (2, None)]), "result 2: expected"),
        ([], "no prediction for 1, 2"),
        ({"1": "a"}, "is not COCO results"),
    ],
)
def test_results_that_do_not_fit_are_refused(baselines, references, tmp_path, results, message):
    assert message in baselines.refuse("score", references, write_json(tmp_path / "results.json", results))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no captions"),
        (b"[]", "References come first"),
        (b'{"annotations": [\n{]}', "line 2, column 2"),
        (json.dumps(line_of("a")).encode() + b'\n\n{"clip": "b", "captions": []}', "line 3"),
        ("台所".encode("cp932"), "Save it as UTF-8"),
    ],
)
def test_unreadable_references_are_refused(baselines, references, tmp_path, content, message):
    references.write_bytes(content)
    assert message in baselines.refuse("score", references, write_json(tmp_path / "results.json", []))


def test_scoring_imports_nothing_heavy(references, tmp_path):
    results = write_json(tmp_path / "results.json", as_results(RESULTS.items()))
    command = [sys.executable, "-X", "importtime", "-m", "baselines", "score", references, results]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "transformers", "django", "av", "pandas"}
    assert "CIDEr" in done.stdout


@pytest.mark.parametrize("tokenizer", ["unidic", "space"])
def test_a_caption_over_the_limit_is_refused_with_its_position(baselines, references, tmp_path, tokenizer):
    results = write_json(tmp_path / "results.json", as_results([(1, "台所"), (2, "男性が" * 333_334)]))
    message = baselines.refuse("score", references, results, "--tokenizer", tokenizer)
    assert "results.json, result 2: a caption has 1,000,002 characters, over the limit of 10,000" in message

    caption = {"place": "台所", "person": "人", "action": "あ" * 10**6}
    write_split(tmp_path / "test.jsonl", [line_of("a"), line_of("b") | {"captions": [caption]}])
    message = baselines.refuse("score", tmp_path / "test.jsonl", results, "--tokenizer", tokenizer)
    assert "test.jsonl, line 2: a caption has 1,000,003 characters" in message


def test_a_caption_at_the_limit_is_scored(score):
    assert score([(1, "男性" * 5000), (2, "公園")])["items"] == 2


@pytest.mark.parametrize("depth", [900, 5000, 30_000, 1_000_000])
@pytest.mark.parametrize(
    "template",
    ["NESTED", '{"clip": "a", "source": NESTED, "captions": [{"place": "a", "person": "b", "action": "c"}]}'],
)
def test_deeply_nested_json_is_refused_by_name(baselines, references, tmp_path, depth, template):
    nested = tmp_path / "nested.json"
    nested.write_text(template.replace("NESTED", "[" * depth + "]" * depth))
    assert "nested.json" in baselines.refuse("score", references, nested)
    assert "nested.json" in baselines.refuse("score", nested, references)


def test_an_integer_of_many_digits_is_refused_by_name(baselines, references, tmp_path):
    (tmp_path / "results.json").write_text(f'[{{"image_id": {"1" * 5000}, "caption": "台所"}}]')
    assert "results.json" in baselines.refuse("score", references, tmp_path / "results.json")
