import json

from tests.baselines.scenes import line_of, write_split


def test_scores_go_to_standard_output_and_a_missing_prediction_is_refused(installation, tmp_path):
    lines = [line_of(clip) for clip in "abc"]
    write_split(tmp_path / "test.jsonl", lines)
    results = [
        {"image_id": line["clip"], "caption": "{place}で{person}が{action}".format(**line["captions"][0])}
        for line in lines
    ]
    command = ["score_captions", tmp_path / "test.jsonl", tmp_path / "results.json"]

    (tmp_path / "results.json").write_text(json.dumps(results))
    scores = json.loads(installation.run(*command, "--json", "--tokenizer", "char"))
    assert scores.keys() >= {"bleu4", "rouge_l", "cider", "signature"}
    assert (round(scores["bleu4"], 6), scores["rouge_l"]) == (1, 1)
    assert "ROUGE-L    1.0000" in installation.run(*command)

    (tmp_path / "results.json").write_text(json.dumps(results[1:]))
    assert "no prediction for a" in installation.refuse(*command)
