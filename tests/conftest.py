import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django
import pytest
from hypothesis import settings

from tests.support.browser import chromium
from tests.support.clips import write_clips
from tests.support.installation import SETTINGS_FROM_OUTSIDE, Installation
from tests.support.processes import postgresql_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--postgresql", action="store_true", help="run in-process tests on PostgreSQL, not SQLite"
    )
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure(config):
    """Tests never see the developer's own data folder, database or broker."""
    resources = ExitStack()
    config.add_cleanup(resources.close)
    for name in SETTINGS_FROM_OUTSIDE:
        os.environ.pop(name, None)
    os.environ["DOKODARE_HOME"] = resources.enter_context(tempfile.TemporaryDirectory())
    os.environ["DJANGO_SETTINGS_MODULE"] = "dokodare.settings"
    if config.getoption("postgresql"):
        try:
            os.environ["DATABASE_URL"] = resources.enter_context(postgresql_server())()
        except pytest.skip.Exception as missing:
            pytest.exit(missing.msg, returncode=int(config.getoption("no_skips")))
    django.setup()


def has_gpu():
    import torch

    return torch.cuda.is_available()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Deselect, rather than skip, what needs data or hardware that cannot be installed."""
    available = {
        "real_data": lambda: os.environ.get("DOKODARE_TEST_DATA"),
        "large_models": lambda: os.environ.get("DOKODARE_TEST_LARGE_MODELS"),
        "gpu": has_gpu,
    }
    for marker, is_available in available.items():
        marked = [item for item in items if item.get_closest_marker(marker)]
        if marked and not is_available():
            config.hook.pytest_deselected(items=marked)
            items[:] = [item for item in items if item not in marked]


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("no_skips") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def real_data():
    return Path(os.environ["DOKODARE_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    """An empty data folder to copy, which spares each test the migrations."""
    empty = Installation(tmp_path_factory.mktemp("migrated") / "home")
    empty.run("migrate")
    return empty.home


@pytest.fixture
def new_installation(tmp_path_factory, migrated_home):
    """A function that makes an empty installation, with any environment variables that it is given."""
    with ExitStack() as servers:

        def make(**environment):
            home = shutil.copytree(migrated_home, tmp_path_factory.mktemp("installation") / "home")
            made = Installation(home, **environment)
            servers.callback(made.stop)
            return made

        yield make


@pytest.fixture
def installation(new_installation):
    """An empty installation on SQLite."""
    return new_installation()


@pytest.fixture(scope="session")
def create_postgresql_database():
    with postgresql_server() as create_database:
        yield create_database


@pytest.fixture(params=["sqlite", "postgresql"])
def any_installation(request, new_installation):
    """An empty installation: the test runs once on each database."""
    if request.param == "sqlite":
        return new_installation()
    return new_installation(DATABASE_URL=request.getfixturevalue("create_postgresql_database")())


@pytest.fixture
def browser():
    """Started for each test, because Django refuses to run beside Playwright's event loop."""
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def generated_clips(tmp_path_factory):
    """A folder of six tiny clips in two labels."""
    return write_clips(tmp_path_factory.mktemp("clips"), 6)
