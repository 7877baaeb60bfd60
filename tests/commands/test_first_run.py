import re
import stat

import requests

from tests.support.installation import Installation


def test_any_command_creates_a_private_folder_with_a_key_of_its_own(tmp_path):
    first, second = Installation(tmp_path / "one"), Installation(tmp_path / "two")
    together = [
        each.start("add_user", f"w{n}", "--role", "worker") for n, each in enumerate([first, first, second])
    ]
    assert [process.communicate()[1] for process in together] == ["", "", ""]
    assert stat.S_IMODE(first.home.stat().st_mode) == 0o700
    settings = "from django.conf import settings as s; print(json.dumps([s.SECRET_KEY, s.DEBUG]))"
    (key, debug), (other_key, _) = first.python(settings), second.python(settings)
    assert (len(key) >= 50, key != other_key, debug) == (True, True, False)
    assert (
        first.python("print(json.dumps([u.has_usable_password() for u in User.objects.all()]))")
        == [False] * 2
    )


def test_a_token_claims_at_once_and_its_video_has_byte_ranges(installation, generated_clips):
    installation.run("import_clips", generated_clips)
    session = requests.Session()
    session.headers["Authorization"] = f"Token {installation.token('worker')}"
    installation.serve()
    claim = session.post(f"{installation.url}/api/v1/campaigns/default/claim")
    url = installation.url + claim.json()["assignments"][0]["video_url"]

    whole = session.get(url, headers={"Accept": "video/*"})
    assert (whole.status_code, whole.headers["Content-Type"]) == (200, "video/mp4")
    for wanted, expected in [
        ("0-0", whole.content[:1]),
        ("10-", whole.content[10:]),
        ("-7", whole.content[-7:]),
    ]:
        part = session.get(url, headers={"Range": f"bytes={wanted}"})
        assert (part.status_code, part.content) == (206, expected)
    assert session.get(url, headers={"Range": "bytes=99999999-"}).status_code == 416
    assert not re.search("secret|walking|reading", f"{claim.text} {whole.headers} {whole.content}")
    assert requests.get(url).status_code == 401


def test_a_port_in_use_and_an_unknown_user_are_named(installation):
    installation.serve()
    assert f"127.0.0.1:{installation.port}" in installation.refuse("serve", "--port", installation.port)
    assert "no user called nobody" in installation.refuse("sign_in_link", "nobody")
    assert "'a<b'" in installation.refuse("add_user", "a<b", "--role", "worker")
