from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.checks import MAX_LENGTH, check, check_phrase
from pipeline.text.normalise import normalise
from pipeline.text.template import SLOTS, Phrases

PIECES = """
    男性 部屋 本 読ん いる ます です だ が で を は の か な て ん そう ちゃん ところ 中 かわいい
    a n 1 、 。 ! ( ) 「 ー 😀
"""


@pytest.mark.parametrize(
    ("slot", "phrase", "rule", "marked", "fix"),
    [
        ("place", "台所で", "particle", "で", "台所"),
        ("place", "だいどころで", "particle", "で", "だいどころ"),
        ("person", "男性がが", "particle", "がが", "男性"),
        ("person", "何人かが", "particle", "が", "何人か"),
        ("person", "男性です", "noun-phrase", "男性です", "男性"),
        ("action", "読書中", "verb-phrase", "中", "読書をしている"),
        ("action", "赤ちゃんを抱っこ", "verb-phrase", "抱っこ", "赤ちゃんを抱っこしている"),
        ("action", "水を飲んでいて", "verb-phrase", "て", "水を飲んでいる"),
        ("action", "本を読む男性", "verb-phrase", "男性", None),
        ("action", "「走っている」!", "punctuation", "「", "走っている"),
        ("action", "部屋で男性が本を読む", "sentence", "部屋で男性が", "本を読む"),
        ("place", "室内", "fallback-variant", "室内", "屋内"),
        ("place", "誰か", "fallback-variant", "誰か", None),
        ("action", "Nintendo Switchでかわいく遊ぶ", "opinion", "かわいく", None),
        ("action", "たぶん寝ている", "guess", "たぶん", "寝ている"),
        ("action", "動いていません", "polite", "ません", "動いていない"),
    ],
)
def test_one_mistake_gets_one_finding_with_its_place_and_fix(slot, phrase, rule, marked, fix):
    [finding] = check_phrase(slot, phrase)
    assert (finding.rule, phrase[slice(*finding.span)], finding.fix) == (rule, marked, fix)


def test_separate_mistakes_are_each_reported_in_slot_order():
    findings = check(Phrases("", "男性が", "たぶん下手な絵を描いています"))
    assert [(finding.slot, finding.rule) for finding in findings] == [
        ("place", "empty"),
        ("person", "particle"),
        ("action", "guess"),
        ("action", "opinion"),
        ("action", "polite"),
    ]


def test_the_length_limit_is_exact_and_holds_for_huge_input():
    longest = ("白い壁と黒い床と" * 20)[: MAX_LENGTH - 3] + "の部屋"
    assert "too-long" not in [finding.rule for finding in check_phrase("place", longest)]
    for phrase in ("大" + longest, "あ" * 5_000_000):
        assert [finding.rule for finding in check_phrase("place", phrase)] == ["too-long"]


def test_letters_that_read_as_romaji_in_many_ways_do_not_hang():
    assert [finding.rule for finding in check_phrase("place", "nya" * 30 + "qの部屋")] == ["latin-word"]


@settings(max_examples=1500)
@given(st.sampled_from(SLOTS), st.text() | st.lists(st.sampled_from(PIECES.split()), max_size=7).map("".join))
def test_any_text_gets_well_formed_findings(slot, typed):
    phrase = normalise(typed)
    findings = check_phrase(slot, phrase)
    assert sum(finding.level == "error" for finding in findings) <= 1
    assert len({finding.rule for finding in findings}) == len(findings)
    for finding in findings:
        assert 0 <= finding.span[0] <= finding.span[1] <= len(phrase)
        assert finding.fix is None or normalise(finding.fix) == finding.fix not in ("", phrase)


def test_threads_get_their_own_findings():
    phrases = [f"部屋{number}" + "で" * (number % 2) for number in range(600)]
    with ThreadPoolExecutor(8) as pool:
        fixes = pool.map(lambda phrase: [finding.fix for finding in check_phrase("place", phrase)], phrases)
    assert list(fixes) == [[f"部屋{number}"] * (number % 2) for number in range(600)]
