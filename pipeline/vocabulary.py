"""Count the different words in many texts.

The tokenizer holds the GIL and needs several seconds at the paper's size, so large inputs go to child
processes. They are plain subprocesses, because multiprocessing is not allowed inside a Celery worker.
"""

import json
import os
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen

from pipeline.progress import Progress, silent
from pipeline.text.tokenise import tokenizer

IN_PROCESS_CHARACTERS = 200_000  # about as quick as starting a child
BATCH_CHARACTERS = 1_000_000
MOST_CHILDREN = 2  # each maps about 60 MB of the dictionary


def vocabulary_sizes(
    columns: Mapping[str, Collection[str]], tokenizer_name: str, progress: Progress = silent
) -> dict[str, int]:
    """For each column, the number of different words when each of its texts is tokenised whole."""
    if sum(sum(map(len, texts)) for texts in columns.values()) <= IN_PROCESS_CHARACTERS:
        return {name: len(_words(texts, tokenizer_name)) for name, texts in columns.items()}

    batches = [(name, batch) for name, texts in columns.items() for batch in _batches(texts)]
    batches.sort(key=lambda job: -sum(map(len, job[1])))  # small ones last, so that the children end together
    words: dict[str, set[str]] = {name: set() for name in columns}
    pool = ThreadPoolExecutor(min(MOST_CHILDREN, os.cpu_count() or 1))
    try:
        jobs = [(name, pool.submit(_words_from_child, batch, tokenizer_name)) for name, batch in batches]
        for done, (name, job) in enumerate(jobs, start=1):
            words[name].update(job.result())
            progress("Counting words", done, len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    return {name: len(found) for name, found in words.items()}


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        if characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
        batch.append(text)
        characters += len(text)
    yield batch


def _words(texts: Iterable[str], tokenizer_name: str) -> set[str]:
    split = tokenizer(tokenizer_name).split
    words: set[str] = set()
    for text in texts:
        words.update(split(text))
    return words


def _words_from_child(texts: list[str], tokenizer_name: str) -> list[str]:
    # -P leaves out the current folder, which may be a release with another `pipeline` in it.
    command = [sys.executable, "-P", "-m", __name__, tokenizer_name]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with Popen(command, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE) as child:
        assert child.stdin
        # One write, where communicate(input) would queue for the GIL again after every 4 KB.
        with suppress(BrokenPipeError):  # the child has died, which is reported below
            child.stdin.write(json.dumps(texts, ensure_ascii=False).encode())
        answer, errors = child.communicate()
    if child.returncode:
        raise RuntimeError(
            f"The tokenizer ended with status {child.returncode}. {errors.decode(errors='replace')}"
        )
    return json.loads(answer)


if __name__ == "__main__":
    print(json.dumps(list(_words(json.load(sys.stdin.buffer), sys.argv[1]))))
