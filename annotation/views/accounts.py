"""Signing in by link, and setting a password for the next time."""

from django import forms
from django.contrib import auth, messages
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods

from annotation import access
from annotation.models import User
from annotation.services import accounts, crowd, names
from annotation.views.links import secret_page

PASSWORD_ADVICE = _("At least 8 characters, and not only digits.")
# Set while the session rests on a link, whose holder may well have forgotten the old password.
CAME_BY_LINK = "came_by_link"


class SignInForm(AuthenticationForm):
    username = forms.CharField(
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username", "autocapitalize": "off"}),
    )

    def clean_username(self) -> str:
        """Resolve the spelling before authentication, so that all spellings share one limit on failures."""
        typed = self.cleaned_data["username"]
        users = accounts.list_users_named(typed)
        return users[0].username if len(users) == 1 else names.get_name_key(typed)[: names.MAX_NAME_LENGTH]


sign_in_by_password = LoginView.as_view(template_name="accounts/sign_in.html", authentication_form=SignInForm)


def sign_in(request: HttpRequest, user: User) -> None:
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")


@require_http_methods(["GET", "HEAD", "POST"])
def sign_out(request: HttpRequest) -> HttpResponse:
    """A crowd worker cannot sign in again, so one with an unfinished batch must confirm."""
    unfinished = crowd.list_unfinished_memberships(access.signed_in(request))
    if request.method != "POST":
        return (
            render(request, "crowd/sign_out.html", {"worker": unfinished[0]})
            if unfinished
            else redirect("home")
        )
    if unfinished and "abandon" not in request.POST:
        return redirect("sign-out")
    for worker in unfinished:
        crowd.abandon_batch(worker)
    auth.logout(request)
    return redirect("sign-in")


@secret_page
def sign_in_by_link(request: HttpRequest, secret: str) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/link.html")
    if user := accounts.redeem_link(secret):
        sign_in(request, user)
        request.session[CAME_BY_LINK] = True
        return redirect("home")
    return render(request, "accounts/link_used.html", status=403)


@require_http_methods(["GET", "HEAD", "POST"])
def password(request: HttpRequest) -> HttpResponse:
    user = access.signed_in(request)
    needs_old = user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    form_class = PasswordChangeForm if needs_old else SetPasswordForm
    form = form_class(user, request.POST if request.method == "POST" else None, label_suffix="")
    form.fields["new_password1"].help_text = PASSWORD_ADVICE
    form.fields["new_password2"].help_text = ""
    if form.is_valid():
        accounts.set_password(user, form.cleaned_data["new_password1"])
        auth.update_session_auth_hash(request, user)
        request.session.pop(CAME_BY_LINK, None)
        messages.success(request, _("Your password is set."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form})
