from pathlib import Path

import pytest

from pipeline.checks import RULES, check_phrase
from pipeline.checks.reference import reference
from pipeline.text.normalise import normalise

each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@each_rule
def test_good_examples_get_no_finding(rule):
    assert rule.good
    for slot, phrase in rule.good:
        assert check_phrase(slot, phrase) == (), phrase


@each_rule
def test_bad_examples_get_that_finding_alone_and_its_fix_passes(rule):
    assert rule.bad or not (rule.words or rule.find)
    for slot, phrase in rule.bad:
        [finding] = check_phrase(slot, phrase)
        assert (finding.slot, finding.rule, finding.level) == (slot, rule.id, rule.level), phrase
        if finding.fix:
            assert check_phrase(slot, finding.fix) == (), phrase


@each_rule
def test_listed_words_are_normalised_or_they_could_never_match(rule):
    assert [word for word in rule.words + rule.allowed if normalise(word) != word] == []


def test_messages_follow_the_language():
    message = RULES["non-answer"].message
    assert message.in_language("ja-JP") == message.ja != message.en == message.in_language("en")
    assert all(
        fallback in text for fallback in ("部屋", "屋内", "屋外", "人") for text in (message.ja, message.en)
    )


def test_the_rule_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text("utf-8") == reference(), "Run: python -m pipeline.checks.reference > docs/rules.md"
