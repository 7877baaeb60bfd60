from annotation.models import Caption
from annotation.services import assessment
from tests.support.lab import GOOD, Lab, run_jobs
from tests.support.sqlite_limits import STOCK_VARIABLE_LIMIT, limit_sql_variables


def test_one_run_covers_more_captions_than_sqlite_allows_variables(db):
    """A run reads whole clips, so one waiting caption on each of 1,000 clips loads all of their captions."""
    clip_count = assessment.CAPTIONS_PER_RUN
    lab = Lab(clips=clip_count)
    rounds = range(STOCK_VARIABLE_LIMIT // clip_count + 1)
    with limit_sql_variables():
        lab.imported([(index, GOOD, "") for _ in rounds for index in range(clip_count)])
        Caption.objects.update(assessed_under=1)
        for clip in lab.clips:
            Caption.objects.filter(pk=clip.captions.earliest("pk").pk).update(assessed_under=0)
        run_jobs()
    assert Caption.objects.filter(assessed_under=1, disagreement__isnull=False).count() > STOCK_VARIABLE_LIMIT
