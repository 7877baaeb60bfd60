"""`python -m baselines run | score | caption`."""

import sys
from argparse import ArgumentParser

from baselines.commands import caption, run, score
from pipeline.refusal import Refusal


def main(argv: list[str] | None = None) -> int:
    parser = ArgumentParser(prog="python -m baselines")
    subparsers = parser.add_subparsers(required=True, title="commands")
    for name, command in {"run": run, "score": score, "caption": caption}.items():
        subparser = subparsers.add_parser(name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(execute=command.execute)
    arguments = parser.parse_args(argv)
    try:
        arguments.execute(arguments)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
