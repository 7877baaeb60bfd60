import json

import pytest

from pipeline.refusal import Refusal
from pipeline.text.tokenise import KYTEA_MODEL, tokenizer
from tests.baselines.scenes import line_of, write_split

# A model in KyTea's text format that knows one thing: the character で is a word of its own.
MODEL = """\
KyTea 0.4.0 T utf8
-notags
-numtags 0
-charw 1
-charn 1

characters
KTHRDOで

solver_type L2R_L2LOSS_SVC_DUAL
nr_class 2
label 1 -1
nr_feature 0
bias -1
mult 1
w

lookup
1
2
0 で 1

n
0
0
b
1
2 2
0
0
0
0

-1


0
1
0

n
0
0
0
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    path = tmp_path / "my model.txt"
    path.write_text(MODEL, encoding="utf-8")
    monkeypatch.setenv(KYTEA_MODEL, str(path))
    return path


def test_kytea_splits_with_the_users_model(model):
    split = tokenizer("kytea").split
    assert split("台所で人が踊る") == ["台所", "で", "人が踊る"]
    assert split("") == []


def test_the_signature_names_the_model(baselines, model, tmp_path, monkeypatch):
    write_split(tmp_path / "test.jsonl", [line_of("a")])
    (tmp_path / "results.json").write_text(json.dumps([{"image_id": "a", "caption": "海で泳ぐ"}]))
    other = tmp_path / "other.txt"
    other.write_text(MODEL.replace("で", "が"), encoding="utf-8")
    command = ["score", tmp_path / "test.jsonl", tmp_path / "results.json", "--tokenizer", "kytea", "--json"]
    first, second = (json.loads(baselines.run(*command, "--kytea-model", file)) for file in (model, other))
    assert first["signature"].startswith("tok:kytea-")
    assert first["signature"] != second["signature"]
    assert first["rouge_l"] > second["rouge_l"] == 0


def test_a_missing_or_wrong_model_is_refused(model, monkeypatch):
    model.write_text("not a model")
    with pytest.raises(Refusal, match=r"Cannot read the KyTea model .*my model"):
        tokenizer("kytea")
    monkeypatch.delenv(KYTEA_MODEL)
    with pytest.raises(Refusal, match="comes without a model"):
        tokenizer("kytea")
