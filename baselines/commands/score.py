"""Score predictions against references: BLEU-4, ROUGE-L, CIDEr and exact match."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from baselines.release import SENTENCE, TASKS
from pipeline.refusal import Refusal
from pipeline.text.tokenise import DEFAULT_TOKENIZER, KYTEA_MODEL, TOKENIZERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "references", type=Path, help="COCO captions, or a release's split such as test.jsonl"
    )
    parser.add_argument("results", type=Path, help='COCO results: [{"image_id": …, "caption": …}, …]')
    parser.add_argument("--task", choices=TASKS, default=SENTENCE, help="which part of a split's captions")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_tokenizer_arguments(parser)


def add_tokenizer_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--tokenizer",
        choices=list(TOKENIZERS),
        default=DEFAULT_TOKENIZER,
        help="what counts as a word when scoring (default: %(default)s)",
    )
    parser.add_argument("--kytea-model", metavar="FILE", help=f"for kytea (default: ${KYTEA_MODEL})")


def chosen_tokenizer(arguments: Namespace) -> str:
    if arguments.kytea_model:
        if arguments.tokenizer != "kytea":
            raise Refusal("--kytea-model needs --tokenizer kytea.")
        os.environ[KYTEA_MODEL] = arguments.kytea_model
    return arguments.tokenizer


def execute(arguments: Namespace) -> None:
    from baselines.scoring.coco import read_pairs
    from baselines.scoring.metrics import METRICS, corpus_scores
    from baselines.scoring.scorer import Scorer

    scorer = Scorer(chosen_tokenizer(arguments))
    hypotheses, references = read_pairs(arguments.references, arguments.results, arguments.task)
    scores = corpus_scores(scorer.statistics(hypotheses, references))
    if len(hypotheses) == 1:
        print("CIDEr is always 0 for a single item.", file=sys.stderr)
    if arguments.json:
        print(json.dumps({**scores, "items": len(hypotheses), "signature": scorer.signature}))
        return
    for metric, title in METRICS.items():
        print(f"{title:<10} {scores[metric]:.4f}")
    print(f"{'Items':<10} {len(hypotheses)}\n{'Signature':<10} {scorer.signature}")
