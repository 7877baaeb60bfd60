"""Over generated campaigns and tables, each row is stored on the clip that it names, or is reported."""

import csv
import io
import re
from collections import Counter
from itertools import product

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotation.models import Caption
from tests.commands.caption_tables import HEADER, create_clips
from tests.commands.importing import home  # noqa: F401 (a fixture)

VIDEOS = [
    f"{directory}/{name}"
    for directory, name in product(["run", "walk", "台所"], ["01", "1", "a b", "a_b", "ダ"])
]
# Each spelling of the video DIRECTORY/NAME. All but the last three state the directory.
SPELLINGS = [
    lambda directory, name: f"{directory}/{name}",
    lambda directory, name: f"./{directory}/{name}.MP4",
    lambda directory, name: f"C:\\clips\\{directory}\\{name}.mp4",
    lambda directory, name: f"https://example.org/media/{directory}/{name.replace(' ', '%20')}.mp4",
    lambda directory, name: name,
    lambda directory, name: f"{name}.mp4",
    lambda directory, name: f"/data/upload/1/{ord(directory[0]):08x}-{name.replace(' ', '_')}.mp4",
]
ROWS = st.tuples(
    st.sampled_from(VIDEOS),
    st.sampled_from(range(len(SPELLINGS))),
    st.sampled_from(["", "w1", "w2"]),
    st.sampled_from(["人", "人", "人", ""]),
)


def import_table(path, rows):
    """Return the counts of added and known rows, and the indexes of the reported ones."""
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([HEADER.split(","), *rows])
    output = io.StringIO()
    try:
        call_command("import_captions", path, "--skip-invalid", stdout=output, stderr=output)
    except CommandError as error:
        output.write(str(error))
    counts = re.search(r"added to default: (\d+).*Already there: (\d+)", output.getvalue())
    reported = [int(number) - 2 for number in re.findall(r"\.csv, row (\d+):", output.getvalue())]
    return *map(int, counts.groups() if counts else (0, 0)), reported


@pytest.mark.django_db
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(st.sampled_from(VIDEOS), min_size=3), st.lists(ROWS, min_size=1, max_size=20))
def test_each_row_is_stored_on_its_own_clip_or_reported(tmp_path, campaign_clips, drawn):
    # A reference without a directory can only mean a video that the campaign has.
    drawn = [
        (video, spelling if video in campaign_clips else spelling % 4, *rest)
        for video, spelling, *rest in drawn
    ]
    rows = [
        [SPELLINGS[spelling](*video.split("/")), f"部屋{index}", person, "歩いている", worker]
        for index, (video, spelling, worker, person) in enumerate(drawn)
    ]
    with transaction.atomic():
        create_clips(*sorted(campaign_clips))
        added, known, reported = import_table(tmp_path / "captions.csv", rows)
        assert (known, added + len(reported)) == (0, len(rows))
        assert Counter(Caption.objects.values_list("place", "clip__name")) == Counter(
            (f"部屋{index}", video) for index, (video, *_) in enumerate(drawn) if index not in reported
        )
        for index, (video, spelling, _, person) in enumerate(drawn):
            if spelling == 0:
                assert (index not in reported) == bool(person and video in campaign_clips)

        extra_row = [min(campaign_clips), "庭", "人", "座っている", "w3"]
        assert import_table(tmp_path / "captions.csv", [*rows, extra_row]) == (1, added, reported)
        transaction.set_rollback(True)
