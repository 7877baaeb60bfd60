"""The tables for a terminal, in Markdown and in LaTeX."""

import re
from typing import Any

from baselines.report import paper
from baselines.report.tables import LEGEND, Cell, Table, paper_tables, run_tables


def print_tables(results: dict[str, Any]) -> None:
    """These fit 80 columns, and leave the intervals to the files."""
    from rich.console import Console
    from rich.table import Column
    from rich.table import Table as Grid
    from rich.text import Text

    console = Console(width=100, markup=False, highlight=False)
    for table in run_tables(results):
        groups = ["", *(group for group, _ in table.columns)]
        columns = [
            Column(f"{'' if group == before else group}\n{heading}" if group else heading, justify="right")
            for before, (group, heading) in zip(groups, table.columns, strict=False)
        ]
        grid = Grid("", "", *columns, box=None, padding=(0, 1, 0, 0), header_style="dim")
        for row in table.rows:
            grid.add_row(
                row.system, row.modality, *(Text(c.value, "bold" if c.bold else "") for c in row.cells)
            )
        console.print(Text(table.title, "bold"), grid, "", sep="\n")
    print(*results["notes"], f"Signature: {results['signature']}", sep="\n")


def as_markdown(results: dict[str, Any]) -> str:
    parts = [
        "# Baseline results",
        *results["notes"],
        *map(_markdown_table, run_tables(results)),
        f"{LEGEND} Brackets hold 95% bootstrap intervals.",
        f"Signature: `{results['signature']}`",
        "# For reference: the paper's scores",
        paper.CAVEAT,
        *map(_markdown_table, paper_tables()),
    ]
    return "\n\n".join(parts) + "\n"


def _markdown_table(table: Table) -> str:
    def text(cell: Cell) -> str:
        return f"{f'**{cell.value}**' if cell.bold else cell.value} {cell.interval}".strip()

    lines = [
        ["System", "Modality", *(" ".join(column).strip() for column in table.columns)],
        ["---", "---", *["---:"] * len(table.columns)],
        *([row.system, row.modality, *map(text, row.cells)] for row in table.rows),
    ]
    return f"## {table.title}\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines)


def as_latex(results: dict[str, Any]) -> str:
    signature = results["signature"].replace("|", r"\textbar{}")
    remarks = " ".join([*results["notes"], rf"Signature: \texttt{{{signature}}}."])
    parts = [
        r"% Needs \usepackage{booktabs}. The intervals are in results.json and tables.md.",
        *(_latex_table(table, remarks) for table in run_tables(results)),
        *(_latex_table(table, paper.CAVEAT) for table in paper_tables()),
    ]
    return "\n\n".join(parts) + "\n"


def _latex_table(table: Table, remarks: str) -> str:
    def line(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    def number(cell: Cell) -> str:
        return rf"\textbf{{{cell.value}}}" if cell.bold else cell.value.replace("-", "$-$")

    groups = [rf"\multicolumn{{{span}}}{{c}}{{{name}}}" for name, span in table.groups]
    title = re.sub(r"^Table \d: (.)", lambda match: match[1].upper(), table.title)  # LaTeX numbers it
    lines = [
        r"\begin{table*}\centering\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{tabular}}{{ll{'r' * len(table.columns)}}}",
        r"\toprule",
        *([line("", "", *groups)] if groups else []),
        line("System", "Modality", *(heading for _, heading in table.columns)),
    ]
    for block in table.blocks:
        lines += [r"\midrule", *(line(row.system, row.modality, *map(number, row.cells)) for row in block)]
    return "\n".join(
        [*lines, r"\bottomrule", r"\end{tabular}", rf"\caption{{{title}. {remarks}}}", r"\end{table*}"]
    )
