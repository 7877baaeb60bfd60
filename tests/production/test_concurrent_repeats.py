from concurrent.futures import ThreadPoolExecutor

import requests

from tests.support.html_forms import read_form
from tests.support.installation import Installation


def test_simultaneous_repeats_to_two_processes_have_one_effect(any_installation, generated_clips, request):
    first_server = any_installation
    first_server.run("import_clips", generated_clips)
    first_server.serve()
    second_server = Installation(first_server.home, **first_server.environment)
    request.addfinalizer(second_server.stop)
    second_server.serve()
    session = requests.Session()
    session.headers["Accept-Language"] = "en"

    def submit_concurrently(path, button_text, **fields):
        data = read_form(session.get(first_server.url + path).text, button_text)[1] | fields
        options = {"cookies": session.cookies.get_dict(), "allow_redirects": False, "timeout": 60}
        urls = [first_server.url + path, second_server.url + path] * 3
        with ThreadPoolExecutor(len(urls)) as pool:
            responses = list(pool.map(lambda url: requests.post(url, data, **options), urls))
        assert {response.status_code for response in responses} == {302}
        assert len({(each.headers["Location"], each.cookies.get("sessionid")) for each in responses}) == 1
        session.cookies.update(responses[-1].cookies)
        return session.get(second_server.url + responses[-1].headers["Location"]).text

    submit_concurrently(
        "/sign-in/" + first_server.run("sign_in_link").strip().partition("/sign-in/")[2], "Sign in"
    )
    names = "\n".join(f"worker{number}" for number in range(50))
    page = submit_concurrently("/admin/campaigns/default/people/accounts/", "Make the accounts", names=names)
    assert page.count("/sign-in/link/") == 50
    submit_concurrently("/admin/campaigns/default/people/invitations/", "Make a link")
    assert first_server.python("print([User.objects.count(), Invitation.objects.count()])") == [51, 1]
