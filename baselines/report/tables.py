"""The result tables as cells, which each format then sets in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from baselines.release import SENTENCE
from baselines.report import paper
from baselines.results import PHRASE_WISE, SENTENCE_WISE
from pipeline.text.template import SLOTS

HEADINGS = {"bleu4": "BLEU", "rouge_l": "ROUGE", "cider": "CIDEr"}
PAPER_METRICS = list(HEADINGS)
LEGEND = (
    "I is the image modality and M is motion. Bold marks the best trained model. "
    "The human row scores each reference against the others, so it has one reference fewer. "
    "Answers of under four words score BLEU near 0 even when they are right: see exact match."
)


@dataclass(frozen=True)
class Cell:
    value: str
    interval: str = ""
    bold: bool = False


@dataclass(frozen=True)
class Row:
    system: str
    modality: str
    cells: list[Cell]


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[tuple[str, str]]  # the group, which may be empty, and the heading
    rows: list[Row]

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each group with its number of columns, or nothing if the table has no groups."""
        return [(name, len(list(run))) for name, run in groupby(group for group, _ in self.columns) if name]

    @property
    def blocks(self) -> list[list[Row]]:
        return [list(rows) for _, rows in groupby(self.rows, lambda row: row.system)]


def run_tables(results: dict[str, Any]) -> list[Table]:
    rows = results["rows"]
    return [
        _scores("Table 3: phrase generation", rows, SLOTS, PAPER_METRICS),
        _scores("Table 4: sentence generation", rows, [SENTENCE], PAPER_METRICS),
        _scores("Exact match with a reference", rows, SLOTS, ["exact_match"]),
        _paired(results["paired_tests"]),
    ]


def paper_tables() -> list[Table]:
    return [
        _scores("The paper's Table 3", paper.ROWS, SLOTS, PAPER_METRICS),
        _scores("The paper's Table 4", paper.ROWS, [SENTENCE], PAPER_METRICS),
    ]


def _scores(title: str, rows: list[dict[str, Any]], tasks: Sequence[str], metrics: Sequence[str]) -> Table:
    cells: dict[tuple[str, str], list[Cell]] = {}
    for task in tasks:
        of_task = [row for row in rows if row["task"] == task]
        trained = [row for row in of_task if row["system"] in (PHRASE_WISE, SENTENCE_WISE)]
        for metric in metrics:
            shown = {round(row[metric], 3) for row in trained}
            for row in of_task:
                best = row in trained and len(shown) > 1 and round(row[metric], 3) == max(shown)
                interval = _interval(row["intervals"][metric]) if "intervals" in row else ""
                cell = Cell(f"{row[metric]:.3f}", interval, best)
                cells.setdefault((row["system"], row["modality"] or ""), []).append(cell)
    if len(metrics) == 1:
        columns = [("", task.upper()) for task in tasks]
    else:
        columns = [(task.upper() if len(tasks) > 1 else "", HEADINGS[m]) for task in tasks for m in metrics]
    return Table(title, columns, [Row(*label, its_cells) for label, its_cells in cells.items()])


def _paired(tests: list[dict[str, Any]]) -> Table:
    cells: dict[str, list[Cell]] = {}
    for test in tests:
        if test["metric"] in PAPER_METRICS:
            difference = Cell(f"{test['difference']:+.3f}", _interval(test["interval"]))
            cells.setdefault(test["modality"], []).extend([difference, Cell(f"{test['p_value']:.3f}")])
    columns = [(HEADINGS[metric], heading) for metric in PAPER_METRICS for heading in ("gain", "p")]
    rows = [Row(PHRASE_WISE, modality, its_cells) for modality, its_cells in cells.items()]
    return Table("Paired test: phrase-wise minus sentence-wise", columns, rows)


def _interval(bounds: Sequence[float]) -> str:
    low, high = bounds
    return f"[{low:z.3f}, {high:z.3f}]"
