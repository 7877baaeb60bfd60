import pytest

from tests.support.browser import wait_until_playing
from tests.support.main_job import join


@pytest.fixture
def serving(installation, generated_clips):
    installation.run("import_clips", generated_clips)
    installation.serve()
    return installation


@pytest.fixture
def screen(serving, browser):
    """The worker's screen, with its first clip playing."""
    page = join(serving, browser, "worker", "worker")
    wait_until_playing(page)
    return page
