import json

import pytest
from django.core.management import CommandError

from annotation.models import Campaign, Clip
from tests.exporters.releases import ANSWERS, add_caption, add_clip, campaign, export, run
from tests.statistics.by_hand import assert_describes

pytestmark = pytest.mark.django_db


def test_it_counts_the_approved_captions_that_a_release_would_hold(tmp_path):
    clip = add_clip("kept")
    for status in "pending", "rejected", "surplus":
        add_caption(clip, ("庭", "女性", "走っている"), status=status)
    add_clip("removed", state="removed")
    other = Campaign.objects.create(slug="other")
    add_caption(Clip.objects.create(campaign=other, name="kept"), ("庭", "女性", "走っている"))

    statistics = json.loads(run("stats", "--json"))
    assert_describes(statistics, [("kept", *answer) for answer in ANSWERS])
    assert json.loads((export(tmp_path / "out") / "stats.json").read_bytes()) == statistics


def test_it_prints_a_table_with_the_chosen_tokenizer():
    add_clip("a")
    lines = [line.split() for line in run("stats", "--tokenizer", "char").splitlines()]
    assert ["PERSON", "2", "3", "1.5", "1.5", "2", "1"] in lines
    assert lines[-1][-2:] == ["1", "(50.0%)"]


def test_a_campaign_with_nothing_approved():
    campaign()
    assert "no approved captions" in run("stats")
    assert json.loads(run("stats", "--json"))["captions"] == 0


def test_an_unknown_campaign_is_named():
    with pytest.raises(CommandError, match="no campaign called typo"):
        run("stats", "--campaign", "typo")
