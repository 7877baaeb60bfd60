import csv
from collections import defaultdict

import pytest

from pipeline.text.template import Phrases
from tests.support.clips import write_clips
from tests.support.main_job import run_main_job


def test_generated_clips_become_a_release(any_installation, browser, tmp_path):
    any_installation.serve()
    run_main_job(any_installation, browser, write_clips(tmp_path / "clips", 3), tmp_path / "release")


@pytest.mark.real_data
def test_real_clips_become_a_release(installation, browser, real_data, tmp_path):
    answers = defaultdict(list)
    with (real_data / "home/captions.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            answers[row["clip"]].append(Phrases(row["place"], row["person"], row["action"]))
    names = {}

    def text(worker, number, video):
        if not names:
            names.update(
                installation.python("print(json.dumps(dict(Clip.objects.values_list('pk', 'name'))))")
            )
        return answers[names[video.split("/")[-2]]][worker]

    installation.serve()
    run_main_job(installation, browser, real_data / "home/clips", tmp_path / "release", text)
