"""Worker processes for decoding and scoring, which hold the interpreter's lock in a thread."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import Connection

from pipeline.refusal import Refusal


def count_usable_cpus() -> int:
    """Respect the CPU affinity that a cluster's scheduler sets. `os.process_cpu_count` needs Python 3.13."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def open_process_pool(max_workers: int) -> Iterator[ProcessPoolExecutor]:
    """Yield a pool whose workers exit at once if the block raises or this process is killed.

    Workers are spawned on demand, because forking is unsafe once torch has started threads. A worker's crash
    is raised as `Refusal`.
    """
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    with reader, writer, ProcessPoolExecutor(max_workers, context, _initialize_worker, (reader,)) as pool:
        try:
            yield pool
        except BrokenProcessPool as error:
            raise Refusal(
                "A worker process crashed or was killed, probably for lack of memory. "
                "The same command resumes a run."
            ) from error
        except BaseException:
            writer.close()
            raise


def _initialize_worker(reader: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C

    def exit_at_end_of_file() -> None:
        reader.poll(None)
        os._exit(1)

    threading.Thread(target=exit_at_end_of_file, daemon=True).start()
