import pytest
from markdown_it import MarkdownIt

from annotation.models import Audit, Campaign, Membership
from pipeline.guidelines import GUIDELINES
from tests.exporters.releases import ANSWERS, add_caption, add_clip, campaign, card_of, export

pytestmark = pytest.mark.django_db


def test_the_card_is_written_from_the_data(tmp_path):
    clip = add_clip("a", licence="CC-BY")
    add_caption(clip, ANSWERS[0], "ito", corrected=True)
    add_caption(clip, ANSWERS[0], basis="audit")
    add_caption(clip, ANSWERS[0], status="pending", basis="")
    add_caption(clip, ANSWERS[0], status="rejected")
    add_clip("removed", state="removed")
    audit = {"campaign": campaign(), "reviewer": Membership.objects.first(), "remainder": []}
    Audit.objects.create(population=5_000, sample_size=300, errors=2, bound=0.0208, **audit)
    Audit.objects.create(population=777, sample_size=300, **audit)

    card = card_of(export(tmp_path / "out", "--include-unreviewed", "--seed", 12))
    expected = [
        "# 台所の動作",
        "| PERSON | 2 | 2 | 1.8 | 2.0 | 2 | 1 |",
        "| **This release** | 1 | 5 |",
        "| MSR-VTT (Xu et al., 2016) | 10,000 | 200,000 |",
        "| train | 1 | 100.0% | 5 |",
        "seed 12",
        *GUIDELINES["ja"],
        *GUIDELINES["en"],
        "| Workers | 3 |",
        "no recorded worker: 2.",
        "| Approved by a reviewer who read it | 3 |",
        "after an audit of a random sample | 1 |",
        "| Not reviewed | 1 |",
        "corrected 1 of these",
        "| Rejected | 1 |",
        "| Its clip was removed | 2 |",
        "| 5,000 | 300 | 2 | 2.1% |",
        "| PLACE | 60.0% | 0.60 | - |",
        "| CC-BY | 1 |",
        "The test split is empty.",
        "load_dataset(",
        "pip install -r requirements.txt\npython -m baselines run",
    ]
    assert [text for text in expected if text not in card] == []
    assert "777" not in card


def test_users_text_stays_text(tmp_path):
    markup = "<b>x</b> ![x](y) **z** | `c`"
    add_clip("a", [(markup, "人", "寝ている")], licence=markup)
    Campaign.objects.update(name=markup, guidelines=f"```\n# {markup}\n")
    body = card_of(export(tmp_path / "out", "--licence", markup)).partition("\n---\n")[2]
    page = MarkdownIt().enable("table").render(body)
    assert page.count("&lt;b&gt;x&lt;/b&gt; ![x](y) **z** | `c`") == 6
    assert page.count("<h1>") == 1
