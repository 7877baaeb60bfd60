"""A default run at the paper's size, for a GPU: `python -m benchmarks.baselines.whole_run [RUN OPTIONS]`."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.baselines.generated import write_generated


def main() -> None:
    with TemporaryDirectory() as scratch:
        release_directory, output_directory = Path(scratch, "release"), Path(scratch, "output")
        write_generated(release_directory)
        arguments = [release_directory, "--features", release_directory, "--out", output_directory]
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "baselines", "run", *arguments, *sys.argv[1:]], check=True)
        seconds = time.perf_counter() - start
        results = json.loads((output_directory / "results.json").read_bytes())
    for model in results["models"]:
        print(f"{model['task']} {model['modality']}: CIDEr on dev {model['kept']['dev_cider']:.4f}")
    print(f"{results['device']}: {len(results['models'])} models and the report in {seconds:.0f} s")


if __name__ == "__main__":
    main()
