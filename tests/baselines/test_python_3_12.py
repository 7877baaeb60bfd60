"""What a release bundles must run on Python 3.12, which GPU machines have."""

import json
import os
import subprocess

import pytest

from exporters.bundle import write_bundle
from tests.baselines.scenes import QUICK, rows_in, write_release
from tests.support.processes import CONDA_PROGRAMS

PYTHON = CONDA_PROGRAMS.parents[1] / "python3.12/bin/python3.12"


def test_a_release_extracts_trains_scores_and_captions(tmp_path, tiny_networks):
    if not PYTHON.exists():
        pytest.skip("Run .ci/install-python3.12 to run this test")
    release = write_release(tmp_path / "release", videos=True)
    write_bundle(release)

    def run_python(*arguments):
        command = [PYTHON, "-E", *map(str, arguments)]
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        process = subprocess.run(command, cwd=release, env=environment, capture_output=True, text=True)
        assert process.returncode == 0, process.stderr
        return process.stdout

    modules = [".".join(path.relative_to(release).with_suffix("").parts) for path in release.rglob("*.py")]
    assert run_python("-c", f"import sys, {', '.join(modules)}; print(sys.version)").startswith("3.12.")

    output_directory = tmp_path / "release-baselines"
    run_python("-m", "baselines", "run", *tiny_networks, *QUICK, "--tokenizer", "unidic", "--trials", 2)
    predictions = output_directory / "predictions/sentence_nearest-neighbour_I.json"
    scores = json.loads(run_python("-m", "baselines", "score", "test.jsonl", predictions, "--json"))
    assert scores["cider"] == pytest.approx(
        rows_in(output_directory)["sentence", "nearest-neighbour", "I"]["cider"]
    )
    assert scores["cider"] > 0

    caption = json.loads(
        run_python("-m", "baselines", "caption", output_directory, "videos/test/0.mp4", "--json")
    )
    assert caption["sentence"] == f"{caption['place']}で{caption['person']}が{caption['action']}"
