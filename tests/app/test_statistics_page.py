from tests.support.lab import GOOD, run_jobs


def test_the_page_follows_approved_captions_beside_the_papers_figures(lab, reviewer):
    lab.imported([(0, GOOD, ""), (0, GOOD, ""), (1, ("部屋", "人", "座っている"), "")], approved=True)
    *_, pending = lab.imported([(2, GOOD._replace(place="白い壁の廊下"), "")])
    assert "Computing" in reviewer.page("admin:statistics")
    run_jobs()
    page = reviewer.page("admin:statistics")
    assert "Computing" not in page
    assert "3 <small>399,233</small>" in page
    assert "66.7% <small>76.7%</small>" in page
    assert "33.3% <small>29.6%</small>" in page
    assert page.count('<svg class="chart"') == 4
    assert "<title>2: 3</title>" in page

    reviewer.decide("approve", pending)
    assert "Computing" in reviewer.page("admin:statistics")
    run_jobs()
    assert "4 <small>399,233</small>" in reviewer.page("admin:statistics")
