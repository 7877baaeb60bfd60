from playwright.sync_api import expect

from tests.support.browser import compose
from tests.support.main_job import join

IMPORT = """
from tests.support.lab import GOOD, Lab
lab = Lab(clips={clip_count})
lab.imported([(0, GOOD, "{worker}")], approved=True)
"""
# A retry delay keeps the server from running a job until the test lets it.
HOLD_JOB = """
from datetime import timedelta
from django.utils import timezone
later = timezone.now() + timedelta(minutes=9)
Job.objects.update_or_create(kind="{kind}", subject=1, defaults=dict(due_at=later, attempts=2))
"""
RELEASE_JOB = "Job.objects.update(due_at='2020-01-01 00:00Z')"


def test_figures_update_around_a_clicked_table_and_a_form_that_is_being_typed_in(installation, browser):
    installation.python(IMPORT.format(clip_count=1, worker="a"))
    installation.serve()
    page = join(installation, browser, "boss", "manager")
    pages = f"{installation.url}/admin/campaigns/default"
    page.goto(f"{pages}/statistics/")
    caption_count = page.locator("dl.compared dd").nth(1)
    expect(caption_count).to_have_text("1 399,233")

    installation.python(HOLD_JOB.format(kind="statistics") + IMPORT.format(clip_count=0, worker="b"))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # the tab is shown again
    expect(page.get_by_text("Those below are out of date.")).to_be_visible()
    page.locator("table.compared").click()
    installation.python(RELEASE_JOB + HOLD_JOB.format(kind="campaign slots"))
    expect(caption_count).to_have_text("2 399,233")
    expect(page.locator("[data-refresh]")).to_have_count(0)
    expect(page.locator("div:has(> table.compared)")).to_be_focused()

    page.goto(f"{pages}/settings/")
    expect(page.get_by_text("Applying the new number")).to_be_visible()
    page.get_by_label("Campaign name").fill("")
    compose(page, "台所")
    installation.python(f"Campaign.objects.update(state='paused')\n{RELEASE_JOB}")
    expect(page.get_by_text("Applying the new number")).to_have_count(0)
    expect(page.get_by_role("button", name="Resume the campaign")).to_be_visible()
    expect(page.get_by_label("Campaign name")).to_have_value("台所")
    expect(page.get_by_label("Campaign name")).to_be_focused()
