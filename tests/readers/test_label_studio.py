import json

import pytest

from pipeline.readers.captions import read_captions
from pipeline.readers.urls import get_file_path
from pipeline.refusal import Refusal


def annotation(completed_by=1, **more):
    texts = {"place": "部屋", "person": "人", "action": "歩く"}
    result = [
        {"from_name": name, "type": "textarea", "value": {"text": [text]}} for name, text in texts.items()
    ]
    return {"completed_by": completed_by, "result": result, **more}


def export(folder, *tasks):
    listed = [{"id": id, "data": data, "annotations": given} for id, (data, given) in enumerate(tasks, 1)]
    (folder / "export.json").write_text(json.dumps(listed))
    return folder / "export.json"


@pytest.mark.parametrize(
    ("url", "clip"),
    [
        ("/data/upload/3/1a2b3c4d-a.mp4", "a.mp4"),
        ("/data/local-files/?d=clips/%E8%B5%B0/a.mp4", "clips/走/a.mp4"),
        ("s3://bucket/run/a%20b.mp4?signature=1", "/run/a b.mp4"),
        ("run/a", "run/a"),
    ],
)
def test_the_clip_is_the_video_s_file(tmp_path, url, clip):
    (row,) = read_captions(export(tmp_path, ({"id": "x", "video": url}, [annotation()])))
    assert (get_file_path(row.clip), row.phrases) == (clip, ("部屋", "人", "歩く"))


def test_workers_come_in_three_forms_and_skips_are_no_answers(tmp_path):
    given = [
        annotation(7),
        annotation({"email": "a@example.org"}),
        annotation(8, was_cancelled=True),
        annotation(None),
    ]
    rows = read_captions(export(tmp_path, ({"video": "a.mp4"}, given)))
    assert [row.worker for row in rows] == ["7", "a@example.org", ""]


def test_a_task_s_data_is_never_taken_for_an_answer(tmp_path):
    task = {"video": "a.mp4", "action": "walking"}, [annotation(), annotation(result=[])]
    assert read_captions(export(tmp_path, task))[1].phrases == ("", "", "")


def test_two_tasks_about_one_clip_are_ambiguous_until_another_key_is_named(tmp_path):
    path = export(tmp_path, *(({"video": f"/a.mp4?v={n}", "name": f"c{n}"}, [annotation()]) for n in (1, 2)))
    with pytest.raises(Refusal, match=r"ambiguous: task 1 and task 2 .* --column clip=KEY"):
        read_captions(path)
    assert [row.clip for row in read_captions(path, {"clip": "name"})] == ["c1", "c2"]
    with pytest.raises(Refusal, match='no "title" but video, name'):
        read_captions(path, {"clip": "title"})
