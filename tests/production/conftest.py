import pytest

LATER_MIGRATION = """
from django.db import migrations

class Migration(migrations.Migration):
    dependencies = [("annotation", "__latest__")]
    operations = [
        migrations.RunSQL("ALTER TABLE annotation_campaign ADD COLUMN mood text NOT NULL DEFAULT 'calm'"),
        migrations.RunSQL("UPDATE annotation_campaign SET name = 'migrated ' || name"),
    ]
"""


@pytest.fixture
def later_version(tmp_path):
    """The variables that turn an installation into a version with one more migration."""
    (tmp_path / "later/migrations").mkdir(parents=True)
    for name in ("later/__init__.py", "later/migrations/__init__.py"):
        (tmp_path / name).touch()
    (tmp_path / "later/migrations/0001_mood.py").write_text(LATER_MIGRATION)
    (tmp_path / "later/settings.py").write_text(
        "from dokodare.settings import *\nINSTALLED_APPS += ['later']"
    )
    return {"PYTHONPATH": str(tmp_path), "DJANGO_SETTINGS_MODULE": "later.settings"}
