import pytest

from pipeline.checks import MAX_LENGTH, RULES, RuleSettings, check_phrase
from pipeline.refusal import Refusal


def found(slot, phrase, data):
    return [
        (finding.rule, finding.level) for finding in check_phrase(slot, phrase, RuleSettings.from_json(data))
    ]


@pytest.mark.parametrize(
    "rule", [rule for rule in RULES.values() if not rule.fixed], ids=lambda rule: rule.id
)
def test_a_rule_takes_the_campaigns_level_and_no_other_rule_blocks_in_its_place(rule):
    for slot, phrase in rule.bad:
        assert found(slot, phrase, {rule.id: {"level": "error"}}) == [(rule.id, "error")]
        assert found(slot, phrase, {rule.id: {"level": "warning"}}) == [(rule.id, "warning")]
        levels = dict(found(slot, phrase, {rule.id: {"level": "off"}}))
        assert rule.id not in levels
        assert "error" not in levels.values(), phrase


def test_lowering_one_rule_does_not_hide_another_mistake():
    findings = found("action", "★読書", {"punctuation": {"level": "warning"}})
    assert findings == [("punctuation", "warning"), ("verb-phrase", "error")]


def test_a_warning_does_not_hide_a_rule_that_the_campaign_made_an_error():
    assert ("opinion", "error") in found(
        "person", "かわいい子", {"opinion": {"level": "error"}, "insult": {"words": ["かわいい"]}}
    )


def test_the_limits_cannot_be_lifted():
    data = {"empty": {"level": "off"}, "too-long": {"level": "warning"}}
    assert found("place", "", data) == [("empty", "error")]
    assert found("place", "大" * (MAX_LENGTH + 1), data) == [("too-long", "error")]


def test_banned_words_are_whole_words_in_any_width_and_inflection():
    data = {"banned-word": {"level": "error", "words": ["ｽﾏﾎ", "殴る", "パン", " "]}}
    for phrase in ("スマホを見ている", "壁を殴っている", "パンを食べる"):
        assert found("action", phrase, data) == [("banned-word", "error")]
        assert found("action", phrase, {}) == []
    assert found("action", "パンダを見ている", data) == []


def test_allowed_words_excuse_only_themselves():
    data = {"opinion": {"allowed": ["かわいい"]}, "fallback-variant": {"allowed": ["室内"]}}
    assert found("person", "かわいい子", data) == found("place", "室内", data) == []
    assert found("person", "かわいい服の素敵な子", data) == [("opinion", "warning")]


def test_a_campaigns_word_outranks_a_default_exception():
    assert found("action", "優しくなでる", {}) == []
    assert found("action", "優しくなでる", {"opinion": {"words": ["優しく"]}}) == [("opinion", "warning")]


def test_equal_settings_are_one_cache_key():
    one = RuleSettings.from_json({"polite": {"level": "off"}, "guess": {"words": ["甲", "乙"]}})
    other = RuleSettings.from_json({"guess": {"words": ["乙", "甲"]}, "polite": {"level": "off"}})
    assert len({one, other, RuleSettings(), RuleSettings.from_json({})}) == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"politeness": {}}, "no rule called politeness"),
        ({"polite": {"level": "loud"}}, "level loud"),
        ({"polite": "off"}, "only level, words and allowed"),
        ({"opinion": {"words": "かわいい"}}, "must be a list"),
    ],
)
def test_malformed_settings_are_refused_with_the_cause(data, cause):
    with pytest.raises(Refusal, match=cause):
        RuleSettings.from_json(data)
