"""Invitation links, and what their page shares with that of crowd links."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from annotation.models import Invitation, Membership, Role
from annotation.services import invitations, people
from annotation.views import links
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of


class EntranceForm(forms.Form):
    most_uses = forms.IntegerField(label=_("Number of uses"), initial=10, min_value=1, max_value=100_000)
    days = forms.IntegerField(label=_("Days until it expires"), initial=7, min_value=1, max_value=366)
    note = forms.CharField(label=_("Note for managers"), required=False, max_length=100)


class CloseForm(forms.Form):
    close = forms.IntegerField()


class RoleForm(forms.Form):
    field_order = ["role"]

    def __init__(self, manager: Membership, *data: Any) -> None:
        super().__init__(*data)
        choices = [(role.value, role.label) for role in people.grantable_roles(manager)]
        self.fields["role"] = forms.ChoiceField(label=_("Role"), choices=choices)
        self.order_fields(self.field_order)


class InvitationForm(RoleForm, EntranceForm):
    pass


def entrances_page(
    request: HttpRequest,
    manager: Membership,
    own: QuerySet[Any],
    form: EntranceForm,
    template: str,
    route: str,
) -> HttpResponse:
    """List these links, which lead to `route`. A POST closes one, or opens the new one in the form."""
    if (closing := CloseForm(request.POST)).is_valid():
        invitations.close(manager, get_object_or_404(own, pk=closing.cleaned_data["close"]))
        return redirect(request.path)
    if form.is_valid():
        invitations.open_entrance(manager, own.model, **form.cleaned_data)
        return redirect(request.path)
    page = page_of(request, own.order_by("-pk"))
    rows = [(each, links.entrance_url(request, route, each.secret) + each.query_string) for each in page]
    return show(request, manager, template, form=form, page=page, rows=rows, is_local=links.is_local(request))


@campaign_page(Role.MANAGER, "GET", "POST")
def invite(request: HttpRequest, manager: Membership) -> HttpResponse:
    own = Invitation.objects.filter(campaign=manager.campaign, role__in=people.grantable_roles(manager))
    form = InvitationForm(manager, request.POST or None)
    return entrances_page(request, manager, own, form, "admin/people/invitations.html", "join")
