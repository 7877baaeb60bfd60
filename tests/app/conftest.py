"""These tests run in the test's own process, once on SQLite and, with --postgresql, once on PostgreSQL."""

import pytest


@pytest.fixture(autouse=True)
def quick_passwords(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def lab(db):
    from tests.support.lab import Lab  # this file can be loaded before Django is ready

    return Lab()


@pytest.fixture
def worker(lab):
    return lab.person("worker")


@pytest.fixture
def reviewer(lab):
    return lab.person("reviewer", "reviewer")


@pytest.fixture
def manager(lab):
    return lab.person("manager", "manager")


@pytest.fixture
def furnish(db, settings, tmp_path, generated_clips):
    """A function that makes a campaign with one of everything."""
    from tests.app.transferring import use_empty_data_folder
    from tests.support.furnished import Furnished

    use_empty_data_folder(settings, tmp_path)
    return lambda **options: Furnished(generated_clips, tmp_path, **options)
