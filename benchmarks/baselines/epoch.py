"""One epoch of the sentence-wise I+M model at the paper's size: `python -m benchmarks.baselines.epoch`.

The release and its 2 × 2,048 features are generated in another process, and read here as a run reads them,
so that the peak memory is a run's.
"""

import resource
import time
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from baselines.device import choose_device
from baselines.features.table import read_features
from baselines.release import SENTENCE, read_release
from baselines.systems import yardstick_predictions
from benchmarks.baselines.generated import write_generated
from benchmarks.baselines.learning import cider, experiment_on, trained


def main() -> None:
    with TemporaryDirectory() as scratch:
        writer = get_context("spawn").Process(target=write_generated, args=[Path(scratch)])
        writer.start()
        writer.join()
        release = read_release(Path(scratch))
        experiment = experiment_on(
            release, read_features([Path(scratch)], [clip.id for clip in release.clips])
        )

    steps: list[tuple[float, float]] = []
    model = trained(
        experiment, SENTENCE, lambda *_: steps.append((time.perf_counter(), time.process_time())), epochs=1
    )
    seconds, cpu_seconds = (last - first for first, last in zip(steps[0], steps[-1], strict=True))
    print(f"{experiment.device}; {release.training_captions:,} captions; {len(experiment.pieces):,} pieces")
    print(f"Epoch: {seconds:.0f} s ({cpu_seconds:.0f} s of CPU time)")
    print(f"Scoring dev and saving: {time.perf_counter() - steps[-1][0]:.0f} s", flush=True)
    exact = replace(experiment, device=choose_device(precision="fp32"))
    print(
        f"CIDEr on test: {cider(experiment, SENTENCE, model):.3f}, "
        f"searching in fp32 {cider(exact, SENTENCE, model):.3f}, "
        f"most frequent {cider(experiment, SENTENCE, None):.3f}",
        flush=True,
    )
    yardstick_predictions(experiment)  # nearest neighbours are a run's other large computation
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
