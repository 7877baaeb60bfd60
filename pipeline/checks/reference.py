"""Writes the rule reference: `python -m pipeline.checks.reference > docs/rules.md`."""

import sys
from collections.abc import Iterable, Iterator

from pipeline.checks import RULES, Rule, check_phrase
from pipeline.text.template import Slot

_INTRODUCTION = """\
# Rule reference

An error stops a submit. A worker may pass a warning, and the reviewer sees it. [Checks, risk and the
audit](checks.md) says how a campaign changes a rule's level and words.

This page is generated from the rules: `python -m pipeline.checks.reference > docs/rules.md`.
"""


def _shown(phrase: str) -> str:
    if not phrase:
        return "(nothing)"
    return f"`{phrase}`" if len(phrase) <= 30 else f"`{phrase[:12]}…` ({len(phrase)} characters)"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fix(slot: Slot, phrase: str) -> str:
    return ", ".join(_shown(finding.fix) for finding in check_phrase(slot, phrase) if finding.fix)


def _section(rule: Rule) -> Iterator[str]:
    level = f"Always an {rule.level}" if rule.fixed else f"Default level: {rule.level}"
    yield f"## {rule.id}\n"
    yield f"**{rule.title.en}** ({rule.title.ja}). {level}. Slots: {', '.join(rule.slots)}.\n"
    yield f"> {rule.message.en}\n>\n> {rule.message.ja}\n"
    yield "| Slot | Example | Result | One-key fix |\n|---|---|---|---|"
    for slot, phrase in rule.bad:
        yield _row((slot, _shown(phrase), rule.level, _fix(slot, phrase)))
    for slot, phrase in rule.good:
        yield _row((slot, _shown(phrase), "passes", ""))
    yield ""
    heading = "Whole phrases that trigger it" if rule.whole_phrase else "Words that trigger it"
    for summary, words in ((heading, rule.words), ("Exceptions", rule.allowed)):
        if words:
            yield f"<details><summary>{summary} ({len(words)})</summary>\n"
            yield f"{'、'.join(words)}\n\n</details>\n"


def reference() -> str:
    overview = [_row((f"[{rule.id}](#{rule.id})", rule.level, rule.title.en)) for rule in RULES.values()]
    sections = [line for rule in RULES.values() for line in _section(rule)]
    return "\n".join([_INTRODUCTION, "| Rule | Level | Finds |\n|---|---|---|", *overview, "", *sections])


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
