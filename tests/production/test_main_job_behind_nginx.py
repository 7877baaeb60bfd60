import json
from contextlib import nullcontext
from urllib.parse import parse_qs, urlsplit

import pytest
import requests

from tests.exporters.releases import files_of
from tests.support.clips import write_clips
from tests.support.main_job import run_main_job
from tests.support.processes import s3_server, wait_until
from tests.support.stack import running_stack

FETCHED = """
from annotation.services.clip_files import video_on_disk
print(json.dumps(video_on_disk(Clip.objects.get(pk=1).sha256).read_bytes().hex()))
"""


@pytest.mark.parametrize("storage", [nullcontext, s3_server], ids=["folder", "s3"])
def test_clips_become_a_release_on_two_web_servers_and_two_workers(storage, browser, installation, tmp_path):
    with storage() as s3, running_stack(s3) as stack:
        run_main_job(stack, browser, write_clips(tmp_path / "clips", 3), tmp_path / "release")
        assert all("/submit" in web.log.read_text() for web in stack.webs)
        wait_until(lambda: stack.python("print(Caption.objects.filter(sentence='').count())") == 0)

        url, token = f"{stack.url}/api/v1/clips/1/video", stack.token("boss", "manager")
        assert requests.get(url).status_code == 401
        part = requests.get(url, headers={"Authorization": f"Token {token}", "Range": "bytes=4-7"})
        assert (part.status_code, part.content, part.headers["Content-Type"]) == (206, b"ftyp", "video/mp4")
        assert bytes.fromhex(stack.python(FETCHED))[4:8] == b"ftyp"
        stored = [path.relative_to(stack.folder / "files") for path in stack.folder.glob("files/*/*/*")]
        if s3:
            assert not stored
            check_signed_address(part.url)
        else:
            assert requests.get(f"{stack.url}/stored/{stored[0]}").status_code == 404
            video_lines = [
                line for log in stack.logs().values() for line in log.splitlines() if "/video" in line
            ]
            assert 206 not in {json.loads(line)["status"] for line in video_lines}  # nginx cut the ranges

        # The way back down: to SQLite and a folder.
        stack.run("export_dataset", tmp_path / "there", "--with-videos")
        stack.run("backup", tmp_path / "backup")
    installation.run("restore", tmp_path / "backup")
    installation.run("export_dataset", tmp_path / "here", "--with-videos")
    assert len(list(tmp_path.glob("here/videos/*/*.mp4"))) == 2  # the third was left unread
    assert files_of(tmp_path / "here") == files_of(tmp_path / "there")


def check_signed_address(address):
    assert int(parse_qs(urlsplit(address).query)["X-Amz-Expires"][0]) <= 300
    assert not any(word in address for word in ("secret", "walking", "reading"))
    assert requests.get(address.partition("?")[0]).status_code == 403
