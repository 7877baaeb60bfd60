"""From videos to a report and to new captions, through tiny SigLIP and X-CLIP networks."""

import json
import shutil

import pytest

from baselines.__main__ import main
from tests.baselines.scenes import QUICK, read_split, results_in, write_release, write_split

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def release(tmp_path_factory, tiny_networks):
    """With a finished run beside it."""
    release = write_release(tmp_path_factory.mktemp("videos") / "release", 6, 2, 3, videos=True)
    lines = read_split(release / "test.jsonl")
    lines[0]["captions"][0]["action"] = MARKUP
    write_split(release / "test.jsonl", lines)
    assert main(["run", *map(str, [release, *tiny_networks, *QUICK])]) == 0
    return release


@pytest.fixture
def out(release):
    return release.parent / "release-baselines"


@pytest.fixture
def without_videos(release, tmp_path):
    return shutil.copytree(release, tmp_path / "release", ignore=shutil.ignore_patterns("videos"))


def test_the_report_stands_alone_and_shows_text_as_text(out, browser):
    page, requests = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((out / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    assert page.locator("article").count() == 3
    assert page.get_by_text(MARKUP).count() == 1
    assert page.locator("svg polyline").count() == 12 * 3
    assert page.evaluate("document.images.length == 9 && [...document.images].every(i => i.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_caption_repeats_the_runs_prediction_and_names_a_bad_video(release, out, baselines, tmp_path):
    (tmp_path / "bad.mp4").write_text("no video")
    videos = [release / "videos/test/1.mp4", tmp_path / "bad.mp4"]
    for system in ("phrase-wise", "sentence-wise"):
        status, printed, errors = baselines.attempt("caption", out, *videos, "--system", system, "--json")
        predictions = json.loads((out / f"predictions/sentence_{system}_I+M.json").read_bytes())
        assert json.loads(printed)["sentence"] == predictions[1]["caption"]
        assert status == 1
        assert "bad.mp4: it is damaged" in errors


def test_caption_refuses_other_weights_than_the_runs(release, out, baselines, tiny_networks, tmp_path):
    moved = shutil.copytree(tiny_networks[1], tmp_path / "moved")
    command = ["caption", out, release / "videos/test/1.mp4", "--modality", "I", "--image-model", moved]
    assert baselines.run(*command).startswith(f"{command[2]}\t")
    weights = moved / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"1234")
    assert "does not have the weights that this run used" in baselines.refuse(*command)


def test_shards_give_the_same_result_on_a_machine_without_videos(
    release, out, without_videos, baselines, tiny_networks, tmp_path
):
    run = [
        "run",
        without_videos,
        "--features",
        tmp_path / "shards/features",
        "--out",
        tmp_path / "out",
        *QUICK,
    ]
    baselines.run("run", release, *tiny_networks, "--shard", "1/2", "--out", tmp_path / "shards")
    assert "5 of 11 clips are not in the features" in baselines.refuse(*run)
    baselines.run("run", release, *tiny_networks, "--shard", "2/2", "--out", tmp_path / "shards")
    baselines.run(*run)
    assert results_in(tmp_path / "out") == results_in(out)


def test_originals_are_matched_by_clip_id(release, out, without_videos, baselines, tiny_networks, tmp_path):
    run = ["run", without_videos, *tiny_networks, "--out", shutil.copytree(out, tmp_path / "out"), *QUICK]
    refusal = baselines.refuse(*run)
    assert "11 of 11 clips have no video" in refusal
    assert "--videos DIR" in refusal

    originals = shutil.copytree(release / "videos", tmp_path / "originals")
    (originals / "dev/0.mp4").rename(originals / "dev/0.MOV")
    later = (originals / "test").rename(tmp_path / "later")
    assert "3 of 11 clips have no video" in baselines.refuse(*run, "--videos", originals)
    run += ["--videos", originals, "--prefix", "", "--videos", later, "--prefix", "test"]
    baselines.run(*run)
    assert results_in(tmp_path / "out") == results_in(out)

    (later / "2.mp4").write_text("no video")
    assert "1 of 11 clips cannot be decoded" in baselines.refuse(*run)
