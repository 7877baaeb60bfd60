import io

import pytest
from django.core.management import CommandError, call_command

from annotation.models import User
from annotation.services import accounts
from tests.app.visitors import PASSWORD, Visitor, invite, stranger

KATSURAGI = "葛\U000e0100城"


def get_signed_in_name(lab, typed, password=PASSWORD):
    user_id = Visitor(lab, "/sign-in/", username=typed, password=password).user
    return user_id and User.objects.get(pk=user_id).username


def create_stored_user(name):
    """Create an account under a name that version 0.1.0 could have stored."""
    accounts.set_password(User.objects.create(username=name), PASSWORD)


@pytest.mark.parametrize(
    ("name", "other_spellings"),
    [
        ("山田 花子", ["山田　花子", "山田花子", "山田_花子", " 山田  花子 "]),
        ("山田　花子", ["山田 花子"]),
        ("Émile Sato", ["émile sato", "E\u0301MILE SATO"]),
        ("Sato", ["sato", "ＳＡＴＯ"]),
        ("マリア・ロペス", ["ﾏﾘｱ･ﾛﾍﾟｽ"]),
        (KATSURAGI, ["葛城"]),
    ],
)
def test_a_name_is_stored_as_typed_and_signs_in_in_any_spelling(lab, manager, name, other_spellings):
    link = invite(manager)
    assert Visitor(lab, link, name=name, password=PASSWORD).member.name == name
    for typed in (name, *other_spellings):
        assert get_signed_in_name(lab, typed) == name
        assert "This name is taken" in Visitor(lab, link, name=typed, password=PASSWORD).arrival.text
        assert [member.name for member in manager.get("admin:people", q=typed).context["page"]] == [name]
    assert get_signed_in_name(lab, name, "a wrong password") is None


@pytest.mark.parametrize("name", ["\ufe00", "a\u200bb", "a\u202eb", "W-0123456789", "_"])
def test_an_invisible_or_misleading_name_is_rejected(lab, manager, name):
    assert "A name is" in Visitor(lab, invite(manager), name=name, password=PASSWORD).arrival.text


def test_a_name_that_was_stored_with_an_underscore_signs_in_either_way(lab):
    for name in ("山田_花子", "Ken_Sato", "ken_sato"):
        create_stored_user(name)
    assert [get_signed_in_name(lab, typed) for typed in ("山田_花子", "山田　花子")] == ["山田_花子"] * 2
    assert [get_signed_in_name(lab, typed) for typed in ("Ken Sato", "ken sato")] == ["Ken_Sato", "ken_sato"]


def test_stored_names_that_differ_only_by_case_stay_separate_accounts(lab):
    for name in ("Sato", "sato"):
        create_stored_user(name)
    assert [get_signed_in_name(lab, typed) for typed in ("Sato", "sato", "Ｓａｔｏ")] == [
        "Sato",
        "sato",
        "Sato",
    ]
    assert lab.person("sato").user.username == "sato"
    for command, options in ("sign_in_link", {}), ("add_user", {"role": "manager"}):
        with pytest.raises(CommandError, match="Type it exactly: 'Sato' or 'sato'"):
            call_command(command, "SATO", **options)


def test_commands_accept_any_spelling_of_a_name(lab):
    call_command("add_user", "山田 花子", role="worker", stdout=io.StringIO())
    call_command("add_user", "山田　花子", role="reviewer", stdout=io.StringIO())
    output = io.StringIO()
    call_command("sign_in_link", "山田花子", stdout=output)
    member = Visitor(lab, f"/sign-in/link/{output.getvalue().split('/')[-1].strip()}").member
    assert (member.name, member.role, User.objects.count()) == ("山田 花子", "reviewer", 1)


def test_all_spellings_share_one_limit_on_failed_sign_ins(settings, lab):
    create_stored_user("Ken Sato")
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        stranger().post("/sign-in/", {"username": f"KEN{'_' * (attempt + 1)}SATO", "password": "a guess"})
    assert stranger().post("/sign-in/", {"username": "Ken Sato", "password": PASSWORD}).status_code == 429
