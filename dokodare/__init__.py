import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dokodare.settings")

if os.environ.get("REDIS_URL"):
    # Only then, because importing Celery would slow the start of every command.
    from dokodare.celery import app as celery_app  # noqa: F401
