"""A worker's own captions, with what reviewers made of them."""

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse

from annotation.models import Caption, Membership, Role, Status
from annotation.views.pages import campaign_page, show
from annotation.views.paging import page_of
from annotation.views.shown import shown

HAS_FEEDBACK = Q(corrected=True) | Q(status=Status.REJECTED)


@campaign_page(Role.WORKER)
def my_captions(request: HttpRequest, member: Membership) -> HttpResponse:
    own = Caption.objects.filter(worker=member)
    counts = own.aggregate(
        all=Count("pk"),
        feedback=Count("pk", filter=HAS_FEEDBACK),
        **{status: Count("pk", filter=Q(status=status)) for status in Status.values},
    )
    listed = own.filter(HAS_FEEDBACK) if "feedback" in request.GET else own
    page = page_of(request, listed.order_by("-pk"))
    return show(
        request, member, "work/my_captions.html", counts=counts, page=page, captions=shown(member, page)
    )
