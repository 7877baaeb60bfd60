"""What `doctor` checks. Each checkup says what it found, or raises what is wrong."""

import secrets
import shutil
import subprocess
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import imageio_ffmpeg
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Q
from django.utils import timezone

from annotation.models import Job
from annotation.services import invariants, jobs
from annotation.services.file_integrity import describe_damage, find_damaged_files
from annotation.services.stored_files import stored_names
from pipeline.progress import Progress
from pipeline.refusal import Refusal
from pipeline.text.morphology import words

LEAST_FREE_BYTES = 200 * 10**6
LONGEST_JOB_DELAY = timedelta(minutes=10)
SECONDS_FOR_WORKERS_TO_ANSWER = 3


def database() -> str:
    version = ".".join(map(str, connection.get_database_version()))
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            verdict = cursor.execute("PRAGMA integrity_check(1)").fetchone()[0]
        if verdict != "ok":
            raise Refusal(f"It is damaged ({verdict}). Restore a backup or a daily copy.")
        connection.check_constraints()
    return f"{connection.display_name} {version}"


def broker() -> str:
    if not settings.CELERY_BROKER_URL:
        return "none is set, so serve runs the jobs itself"
    from celery import current_app

    with current_app.connection_for_write() as redis:
        redis.ensure_connection(max_retries=0)
    inspector = current_app.control.inspect(timeout=SECONDS_FOR_WORKERS_TO_ANSWER)
    workers = inspector.active_queues() or {}
    served = {queue["name"] for queues in workers.values() for queue in queues}
    if unserved := [queue for queue in jobs.QUEUES if queue not in served]:
        raise Refusal(f"Redis answers, but no Celery worker takes the queue {' or '.join(unserved)}.")
    if not any(name.startswith("celerybeat@") for name in inspector.ping() or {}):
        raise Refusal("Celery beat is not running, so a lost job would not be sent again.")
    return f"Redis, beat and Celery workers: {len(workers)}"


def storage(progress: Progress) -> str:
    content = secrets.token_bytes(16)
    name = default_storage.save(f"doctor-{content.hex()}", ContentFile(content))
    try:
        with default_storage.open(name) as file:
            if file.read() != content:
                raise Refusal("A file came back changed.")
    finally:
        default_storage.delete(name)
    if damaged := find_damaged_files(progress):
        raise Refusal(describe_damage(damaged))
    return f"{settings.DOKODARE_S3_ORIGIN or settings.MEDIA_ROOT}, files: {sum(1 for _ in stored_names()):,}"


def disk() -> str:
    folders = [folder for folder in (settings.DOKODARE_HOME, settings.MEDIA_ROOT) if folder.exists()]
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders)
    if free < LEAST_FREE_BYTES:
        raise Refusal(f"Only {free // 10**6} MB are free for {folder}.")
    return f"{free / 10**9:,.1f} GB free"


def ffmpeg() -> str:
    one_frame = "-nostdin -loglevel error -f lavfi -i color=size=64x64 -frames:v 1 -vcodec libx264 -f null -"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *one_frame.split()]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)
    if result.returncode:
        raise Refusal(f"{command[0]} cannot encode H.264. {result.stderr}")
    return f"version {imageio_ffmpeg.get_ffmpeg_version()} encodes H.264"


def dictionary() -> str:
    if (found := words("台所で皿を洗う")) != ["台所", "で", "皿", "を", "洗う"]:
        raise Refusal(f"It split a sentence as {' '.join(found)}. Install unidic-lite again.")
    return "unidic-lite splits a sentence"


def queue() -> str:
    if breaches := invariants.breaches():
        raise Refusal(" ".join(breaches))
    return "slots, tickets and captions agree"


def background_jobs() -> str:
    if job := Job.objects.filter(~Q(last_error="") | Q(attempts__gt=3)).first():
        cause = job.last_error.strip().rpartition("\n")[2] or "its process dies"
        raise Refusal(f"The job {job} keeps failing: {cause}")
    if job := jobs.find_future_dated().first():
        raise Refusal(
            f"The job {job} is dated {timezone.localtime(job.due_at):%Y-%m-%d %H:%M}, ahead of this clock. "
            "It runs at once when a server is up. Check the clock of every machine."
        )
    # With no broker, jobs wait for as long as the server is off, which is no fault.
    late = jobs.due().filter(due_at__lt=timezone.now() - LONGEST_JOB_DELAY).first()
    if late and settings.CELERY_BROKER_URL:
        raise Refusal(f"The job {late} has been due since {timezone.localtime(late.due_at):%Y-%m-%d %H:%M}.")
    return f"waiting or running: {Job.objects.count()}"


def list_checkups(progress: Progress) -> dict[str, Callable[[], str]]:
    return {
        "database": database,
        "broker": broker,
        "storage": partial(storage, progress),
        "disk": disk,
        "ffmpeg": ffmpeg,
        "dictionary": dictionary,
        "queue": queue,
        "jobs": background_jobs,
    }
