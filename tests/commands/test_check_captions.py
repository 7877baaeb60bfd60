import csv
import io
import json
from statistics import fmean

import pytest
from django.core.management import call_command

from benchmarks.checks import swaps
from pipeline.checks import RULES

ROWS = """\
clip,place,person,action
a,台所,女性,皿を洗っている。
b,部屋で,,読書
a,台所,若い女性,食器を洗っています
a,公園,少年,ボールを蹴っている
a,白い台所,女性,お皿を洗う
"""


def write(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "captions.csv").write_text(text, encoding)
    return path


def parse(output):
    return [json.loads(line) for line in output.split("\n") if line]


def check_captions(*arguments):
    """In this process, where no database is needed, which spares a start-up."""
    call_command("check_captions", *map(str, arguments), stdout=(output := io.StringIO()))
    return parse(output.getvalue())


def rules(line):
    return [(finding["slot"], finding["rule"], finding["level"]) for finding in line["findings"]]


def test_each_row_gets_a_line_in_order_and_nothing_is_stored(installation, tmp_path):
    lines = parse(installation.run("check_captions", write(tmp_path, ROWS, "cp932")))
    assert [line["row"] for line in lines] == [1, 2, 3, 4, 5]
    assert list(map(rules, lines)) == [
        [],
        [("place", "particle", "error"), ("person", "empty", "error"), ("action", "verb-phrase", "error")],
        [("action", "polite", "warning")],
        [],
        [],
    ]
    assert lines[1]["findings"][0]["message"] == RULES["particle"].message.ja
    assert max(lines, key=lambda line: line["disagreement"])["row"] == 4
    assert max(lines, key=lambda line: line["risk"])["row"] == 2
    assert installation.python("print(Campaign.objects.count() + Caption.objects.count())") == 0


def test_a_campaigns_settings_apply_when_it_is_named(installation, tmp_path):
    settings = {"polite": {"level": "off"}, "banned-word": {"words": ["少年"]}}
    installation.python(
        "from annotation.services.campaigns import open_campaign\n"
        "open_campaign('polite')\n"
        f"Campaign.objects.update(rule_settings={settings!r})"
    )
    path = write(tmp_path, ROWS)
    lines = parse(installation.run("check_captions", path, "--campaign", "polite"))
    assert list(map(rules, lines[2:4])) == [[], [("person", "banned-word", "warning")]]
    assert "nowhere" in installation.refuse("check_captions", path, "--campaign", "nowhere")


def test_a_missing_file_or_column_is_named(installation, tmp_path):
    assert "absent.csv" in installation.refuse("check_captions", tmp_path / "absent.csv")
    assert "action" in installation.refuse("check_captions", write(tmp_path, "place,person\n部屋,人\n"))


def test_rows_without_a_clip_are_not_compared_and_columns_can_be_named(tmp_path):
    path = write(tmp_path, "q1,person,action\n不明,女性,皿を洗う\n公園,少年,走る\n")
    lines = check_captions(path, "--column", "place=q1", "--language", "en")
    assert [line["disagreement"] for line in lines] == [0, 0]
    assert lines[0]["findings"][0]["message"] == RULES["non-answer"].message.en


def test_a_worker_who_repeats_an_answer_is_noticed(tmp_path):
    rows = [f"{clip},部屋,人,座っている,{worker}" for clip, worker in enumerate(["w", "w", "x", "", "", "w"])]
    lines = check_captions(write(tmp_path, "\n".join(["clip,place,person,action,worker", *rows])))
    assert [line["row"] for line in lines if "repeats" in line["reasons"]] == [2, 6]


@pytest.mark.real_data
def test_the_tenth_with_most_disagreement_holds_the_swapped_captions(real_data, tmp_path):
    photos, path, shares = swaps.photos_with_four_captions(real_data), tmp_path / "swapped.csv", []
    for seed in swaps.SEEDS:
        rows, swapped = swaps.swap(photos, seed)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("clip", "place", "person", "action"), *((row.clip, *row.phrases) for row in rows)]
            )
        shares.append(
            swaps.share_in_top_tenth([line["disagreement"] for line in check_captions(path)], swapped)
        )
    assert fmean(shares) >= 0.95
