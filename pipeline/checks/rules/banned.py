"""A campaign's own list of words to avoid."""

from pipeline.checks.rule import Message, Rule

BANNED = Rule(
    id="banned-word",
    level="warning",
    title=Message("A word that the campaign avoids", "使わない言葉"),
    message=Message(
        "This campaign does not use this word. Please put it another way.",
        "このキャンペーンでは使わない言葉です。別の言い方にしてください。",
    ),
    good=(("person", "男性"),),
    bad=(),
)
