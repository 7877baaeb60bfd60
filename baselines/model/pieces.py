"""SentencePiece, set up so that decoding gives back exactly the text that was encoded."""

import io
import random
from collections.abc import Iterable

import sentencepiece

VOCABULARY_SIZE = 8000
MOST_TEXTS = 200_000  # the paper also trains on a subset

UNKNOWN = 0  # never used, since an unseen character is spelt in bytes
END = 1  # also what the decoder is given first

Pieces = sentencepiece.SentencePieceProcessor


def train_pieces(texts: Iterable[str]) -> Pieces:
    distinct = sorted(set(texts))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(random.Random(0).sample(distinct, min(len(distinct), MOST_TEXTS))),
        model_writer=model,
        vocab_size=VOCABULARY_SIZE,
        hard_vocab_limit=False,
        normalization_rule_name="identity",
        character_coverage=1.0,
        byte_fallback=True,
        user_defined_symbols=["▁"],  # its sign for a space, which would not survive being spelt in bytes
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        unk_id=UNKNOWN,
        eos_id=END,
        bos_id=-1,
        minloglevel=2,
    )
    return Pieces(model_proto=model.getvalue())
