"""The report as one HTML page that needs no other file and no network."""

from pathlib import Path
from typing import Any

import jinja2

from baselines.release import TASKS
from baselines.report import curves, paper
from baselines.report.examples import Examples
from baselines.report.tables import LEGEND, paper_tables, run_tables
from pipeline.text.template import PARTICLES


def as_page(results: dict[str, Any], examples: Examples) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        results=results,
        tables=run_tables(results),
        legend=LEGEND,
        models={task: [model for model in results["models"] if model["task"] == task] for task in TASKS},
        curves=curves,
        examples=examples,
        particles=PARTICLES,
        paper_tables=paper_tables(),
        paper_caveat=paper.CAVEAT,
    )
