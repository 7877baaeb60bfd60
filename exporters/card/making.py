"""The sections that say how the captions were written and checked."""

from collections import Counter
from collections.abc import Iterator
from statistics import median_low

from exporters.agreement import measure_agreement
from exporters.card.markdown import table, verbatim
from exporters.release import Release, is_stand_in
from pipeline.guidelines import GUIDELINES

_APPROVALS = {
    "read": "Approved by a reviewer who read it",
    "bulk": "Approved in bulk",
    "audit": "Approved unread, after an audit of a random sample",
    "import": "Imported as approved",
}
_OMISSIONS = {
    "pending": "Not yet reviewed",
    "rejected": "Rejected",
    "surplus": "Surplus to the clip's slots",
    "reported": "Its clip is reported and waits for a reviewer",
    "removed": "Its clip was removed",
}


def guidelines(release: Release) -> Iterator[str]:
    yield "## Guidelines"
    yield (
        "Workers watch a clip and answer three questions: where, who and what. They see neither its label "
        "nor anyone else's answer. Imported captions may have been written under other rules."
    )
    yield table(("English", "Japanese"), zip(GUIDELINES["en"], GUIDELINES["ja"], strict=True))
    if release.extra_guidelines.strip():
        yield "This campaign adds:"
        yield verbatim(release.extra_guidelines)


def workers(release: Release) -> Iterator[str]:
    written = Counter(worker for clip in release.clips for worker in clip.workers)
    named = [count for worker, count in written.items() if not is_stand_in(worker)]
    per_clip = [len(clip.captions) for clip in release.clips]
    rows: list[tuple[str, object]] = [("Workers", len(named))]
    if named:
        rows.append(("Captions per worker: fewest, median, most", _spread(named)))
        rows.append(("Share of the most active worker", f"{max(named) / written.total():.1%}"))
    rows.append(("Captions per clip: fewest, median, most", _spread(per_clip)))
    yield "## Workers"
    yield table(("", "In this release"), rows)
    yield "Workers appear under pseudonyms, which stay the same from one release to the next."
    if unknown := written.total() - sum(named):
        yield (
            f"Captions imported with no recorded worker: {unknown:,}. They carry stand-ins, numbered within "
            "each clip from `w-0000000001`, which do not identify a person."
        )


def _spread(counts: list[int]) -> str:
    return f"{min(counts):,} / {median_low(counts):,} / {max(counts):,}"


def review(release: Release) -> Iterator[str]:
    record = release.review
    included = [(words, record.approved.get(basis, 0)) for basis, words in _APPROVALS.items()]
    yield "## Review"
    yield table(("In this release", "Captions"), [*included, ("Not reviewed", record.unreviewed)])
    yield f"Reviewers corrected {record.corrected:,} of these."
    yield table(
        ("Left out", "Captions"), [(words, record.left_out.get(why, 0)) for why, words in _OMISSIONS.items()]
    )
    if not record.audits:
        yield "No audit was finished."
        return
    yield "Each audit read a random sample of the captions that the checks rated as low in risk."
    yield table(
        ("Captions audited", "Sample read", "Errors in the sample", "Error rate, 95% upper bound"),
        [(audit.population, audit.sample, audit.errors, f"{audit.bound:.1%}") for audit in record.audits],
    )


def agreement(release: Release) -> Iterator[str]:
    clips, slots = measure_agreement(release.clips)
    yield "## Agreement between workers"
    if not clips:
        yield "No clip has two captions, so agreement cannot be measured."
        return
    rows = [
        (slot.upper(), f"{row.identical:.1%}", f"{row.similarity:.2f}", _or_dash(row.chance))
        for slot, row in slots.items()
    ]
    yield table(("", "Identical pairs", "Similarity within a clip", "Similarity between clips"), rows)
    yield (
        f"Over pairs of captions of the same clip, averaged over clips (a seeded sample of {clips:,}). "
        "Similarity runs from 0 to 1: twice the longest common subsequence of characters, over the sum of "
        "both lengths. The last column pairs captions of different clips, and shows what chance gives."
    )


def _or_dash(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
