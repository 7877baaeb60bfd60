import pytest

from annotation.models import Assignment, Caption, Clip, Revision
from annotation.services.invariants import breaches
from tests.support.lab import GOOD, Lab, run_jobs


def verdicts(result):
    return {line.split()[1]: line.split()[0] for line in result.stdout.splitlines()}


def test_a_sound_installation_passes_and_each_fault_is_named(installation, generated_clips):
    installation.run("import_clips", generated_clips)
    assert set(verdicts(installation.attempt("doctor")).values()) == {"ok"}

    next(installation.home.glob("files/videos/*/*")).unlink()
    installation.python(
        "Clip.objects.filter(pk=1).update(open_slots=4)\n"
        "Job.objects.create(kind='statistics', subject=1, due_at='2020-01-01 00:00Z', last_error='No memory')"
    )
    installation.environment["IMAGEIO_FFMPEG_EXE"] = "false"
    result = installation.attempt("doctor")
    assert result.returncode == 1 and "These need attention: storage, ffmpeg, queue, jobs." in result.stderr
    for finding in ("damaged or missing: 1.", "miscounted: 1, such as", "keeps failing: No memory"):
        assert finding in result.stdout


def test_a_damaged_database_does_not_stop_the_other_checks(installation):
    (installation.home / "dokodare.sqlite3").write_bytes(b"scrambled" * 1000)
    found = verdicts(installation.attempt("doctor"))
    assert (found["database"], found["dictionary"]) == ("FAILED", "ok")
    assert "The database could not be used" in installation.refuse("stats")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda: Clip.objects.update(ticket=None), "open but not in the queue"),
        (lambda: Clip.objects.update(state="removed"), "in the queue but not open"),
        (lambda: Clip.objects.update(ticket=10**6), "never dealt"),
        (lambda: Assignment.objects.filter(state="submitted").delete(), "caption that holds no slot"),
        (lambda: Caption.objects.update(status="rejected"), "slot that has no caption"),
        (lambda: Revision.objects.all().delete(), "no history"),
        (lambda: Caption.objects.update(clip=Clip.objects.first()), "two captions by one worker"),
    ],
)
def test_each_invariant_can_fail(damage, named):
    lab = Lab()
    lab.imported([(0, GOOD, "suzuki")])
    worker = lab.person("sato")
    worker.write(), worker.write()
    run_jobs()
    assert not breaches()
    damage()
    assert named in " ".join(breaches())
