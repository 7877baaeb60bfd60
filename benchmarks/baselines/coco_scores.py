"""Scores by pycocoevalcap. As a command it takes REFERENCES RESULTS TOKENIZER, and is the plain version."""

import json
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from pipeline.text.tokenise import tokenizer


def coco_scores(hypotheses: Sequence[str], references: Sequence[list[str]]) -> dict[str, float]:
    truth, written = dict(enumerate(references)), {item: [text] for item, text in enumerate(hypotheses)}
    return {
        "bleu4": Bleu(4).compute_score(truth, written, verbose=0)[0][3],
        "rouge_l": float(Rouge().compute_score(truth, written)[0]),
        "cider": float(Cider().compute_score(truth, written)[0]),
    }


def main() -> None:
    document, results = (json.loads(Path(path).read_bytes()) for path in sys.argv[1:3])
    split = tokenizer(sys.argv[3]).split
    references = defaultdict(list)
    for annotation in document["annotations"]:
        references[annotation["image_id"]].append(" ".join(split(annotation["caption"])))
    hypotheses = [" ".join(split(result["caption"])) for result in results]
    print(json.dumps(coco_scores(hypotheses, [references[result["image_id"]] for result in results])))


if __name__ == "__main__":
    main()
