"""Making releases, to download as zip files."""

from django.http import HttpRequest, HttpResponse

from annotation.admin.transfer_forms import ReleaseForm
from annotation.admin.transfers import back_to_list, show_transfers
from annotation.models import Membership, Role, Transfer
from annotation.services import transfers
from annotation.views.pages import campaign_page


@campaign_page(Role.MANAGER, "GET", "POST")
def releases(request: HttpRequest, manager: Membership) -> HttpResponse:
    form = ReleaseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        transfer = transfers.create(manager, Transfer.Kind.RELEASE, form.options(), {})
        transfers.start(manager, transfer)
        return back_to_list(transfer)
    return show_transfers(request, manager, "admin/releases.html", Transfer.Kind.RELEASE, form=form)
