"""From imported clips, through a real export, to the baselines' results."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.baselines.fixtures import tiny_networks  # noqa: F401
from tests.baselines.scenes import QUICK, features_of, line_of, results_in, rows_in, write_scene
from tests.support.installation import Installation

CLIPS = [f"scenes/{number}" for number in range(20)]
ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # tests run side by side


@pytest.fixture(scope="module")
def exported(tmp_path_factory, migrated_home):
    """An installation, and its release without videos."""
    folder = tmp_path_factory.mktemp("exported")
    installation = Installation(shutil.copytree(migrated_home, folder / "home"), **ONE_THREAD)
    rows = ["clip,place,person,action"]
    for clip in CLIPS:
        write_scene(folder / f"clips/{clip}.mp4", clip)
        rows += [",".join([clip, *caption.values()]) for caption in line_of(clip)["captions"]]
    (folder / "captions.csv").write_text("\n".join(rows), encoding="utf-8")
    installation.run("import_clips", folder / "clips")
    installation.run("import_captions", folder / "captions.csv", "--approved")
    installation.run("export_dataset", folder / "release", "--format", "coco")
    return installation, folder / "release"


def test_videos_come_from_the_data_folder_and_the_release_stays_as_it_was(exported, tiny_networks):  # noqa: F811
    installation, release = exported
    before = sorted(release.rglob("*"))
    assert "Table 4" in installation.run("run_baselines", release, *tiny_networks, *QUICK)
    assert sorted(release.rglob("*")) == before

    out = release.parent / "release-baselines"
    assert sum(results_in(out)["clips"].values()) == len(CLIPS)
    coco = release / "coco/test_sentence.json"
    predictions = out / "predictions/sentence_nearest-neighbour_I.json"
    scores = json.loads(
        installation.run("score_captions", coco, predictions, "--tokenizer", "char", "--json")
    )
    assert scores["cider"] == pytest.approx(rows_in(out)["sentence", "nearest-neighbour", "I"]["cider"])


def run_without(packages, release, *arguments):
    """`python -m baselines` inside a copy of the release, as if these packages were not installed."""
    code = (
        f"import runpy, sys; sys.modules.update(dict.fromkeys({packages!r})); "
        "import baselines, pipeline, os; assert pipeline.__file__.startswith(os.getcwd()); "
        "runpy.run_module('baselines', run_name='__main__')"
    )
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, cwd=release, env=os.environ | ONE_THREAD, capture_output=True, text=True)


def test_a_copied_release_runs_without_django(exported, tmp_path):
    release = shutil.copytree(exported[1], tmp_path / "copy")
    np.savez(tmp_path / "features.npz", **features_of(CLIPS))
    absent = [
        "django",
        "celery",
        "annotation",
        "exporters",
        "pandas",
        "scipy",
        "ffmpeg",
        "charset_normalizer",
    ]
    done = run_without(absent, release, "run", "--features", "../features.npz", *QUICK)
    assert done.returncode == 0, done.stderr
    assert ("action", "phrase-wise", "I+M") in rows_in(tmp_path / "copy-baselines")

    done = run_without(["torch"], release, "run")
    assert done.returncode == 1
    assert done.stderr.startswith("This needs torch. In a release, run: pip install -r requirements.txt")
