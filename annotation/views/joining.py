"""Accepting an invitation."""

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from annotation.models import Invitation, User
from annotation.services import invitations
from annotation.views.accounts import PASSWORD_ADVICE, sign_in
from annotation.views.links import secret_page
from pipeline.refusal import Refusal


class SignUpForm(forms.Form):
    name = forms.CharField(
        label=_("Name to sign in with"),
        max_length=150,
        help_text=_("A nickname will do. Managers and reviewers see it, and the dataset never does."),
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "off"}),
    )
    password = forms.CharField(
        label=_("Password"),
        strip=False,
        validators=[validate_password],
        help_text=PASSWORD_ADVICE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@secret_page
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = Invitation.with_secret(secret)
    user = request.user if isinstance(request.user, User) and not request.user.is_guest else None
    if invitation and user and (user.is_owner or invitation.campaign.members.filter(user=user).exists()):
        return redirect("home")
    if invitation is None or not invitation.is_open:
        return render(request, "accounts/link_closed.html", status=403)

    form = SignUpForm(request.POST if request.method == "POST" else None)
    if request.method == "POST" and (user or form.is_valid()):
        try:
            if user:
                invitations.accept(invitation, user)
            else:
                sign_in(request, invitations.sign_up(invitation, **form.cleaned_data))
            return redirect("home")
        except Refusal as refusal:
            form.add_error(None, str(refusal))
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form, "joiner": user})
