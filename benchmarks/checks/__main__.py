"""Measures the checks and the risk score. The rates on people's writing need DOKODARE_TEST_DATA."""

import argparse
import os
from pathlib import Path

from benchmarks.checks.halves import model_written
from benchmarks.checks.rates import Rate, rates_on_cases, rates_on_peoples_rows
from benchmarks.checks.speed import timings
from benchmarks.checks.swaps import share_of_swaps_found


def _print(title: str, rates: dict[str, Rate], show_wrong: bool) -> None:
    print(title)
    for rate in rates.values():
        print(f"  {rate.name}: {rate.total - len(rate.wrong)}/{rate.total} ({rate.share:.1%})")
        for case in rate.wrong if show_wrong else ():
            print(f"    {case}")


def _print_rates(show_wrong: bool) -> None:
    _print("fourth.csv", rates_on_cases(model_written("fourth")), show_wrong)
    if data := os.environ.get("DOKODARE_TEST_DATA"):
        _print("phrases.csv, held-out half", rates_on_peoples_rows(Path(data), "held-out"), show_wrong)
        print(f"swaps in the tenth with most disagreement: {share_of_swaps_found(Path(data)):.1%}")
    else:
        print("Set DOKODARE_TEST_DATA for the rates on people's writing.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.checks")
    parser.add_argument("--only", choices=("rates", "speed"))
    parser.add_argument("--show-wrong", action="store_true", help="list the cases that the rules get wrong")
    options = parser.parse_args()
    if options.only != "speed":
        _print_rates(options.show_wrong)
    if options.only != "rates":
        for line in timings():
            print(line, flush=True)


if __name__ == "__main__":
    main()
