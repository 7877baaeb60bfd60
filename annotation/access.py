"""Who may see what. Pages, the admin, the API and video all ask here, and the answer is no by default.

What lies in a campaign that the user is no member of does not exist for them (404). What a member's role
does not reach is forbidden (403).
"""

from django.core.exceptions import PermissionDenied
from django.db.models import BigAutoField, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotation.models import Assignment, Campaign, Clip, Membership, PracticeQuestion, Role, User
from annotation.services import accounts, gate
from annotation.services.prepared import Prepared, load

# All that a suspended member may still read.
OPEN_TO_THE_SUSPENDED = ("my-captions", "my-pay")


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def owner(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.is_owner:
        raise PermissionDenied
    return user


def memberships(user: User) -> QuerySet[Membership]:
    if user.is_owner:
        for campaign in Campaign.objects.exclude(members__user=user):
            accounts.admit_owner(campaign, user)
    return Membership.objects.filter(user=user).select_related("campaign")


def member(request: HttpRequest, slug: str, role: Role = Role.WORKER) -> Membership:
    found = get_object_or_404(memberships(signed_in(request)), campaign__slug=slug)
    route = request.resolver_match.view_name if request.resolver_match else ""
    if route not in OPEN_TO_THE_SUSPENDED or request.method not in ("GET", "HEAD"):
        gate.refuse_suspended(found)
    if not found.ranks_as(role):
        raise PermissionDenied
    return found


@Prepared
def _worker_of(assignment_id: int, user_id: int) -> QuerySet[Membership]:
    return Membership.objects.filter(assignments=assignment_id, user=user_id)


def own_assignment(request: HttpRequest, assignment_id: int) -> Assignment:
    is_possible = assignment_id <= BigAutoField.MAX_BIGINT
    if not (workers := is_possible and _worker_of(assignment_id, signed_in(request).pk)):
        raise Http404
    assignment = load(Assignment, assignment_id)
    assignment.worker = workers[0]
    assignment.worker.campaign = load(Campaign, assignment.worker.campaign_id)
    gate.refuse_suspended(assignment.worker)
    return assignment


def watchable_clip(request: HttpRequest, clip_id: int) -> Clip:
    """Reviewers watch every clip of their campaign, and workers those given to or captioned by them."""
    clip = get_object_or_404(Clip.with_hidden, pk=clip_id)
    viewer = get_object_or_404(memberships(signed_in(request)), campaign=clip.campaign_id)
    gate.refuse_suspended(viewer)
    practised = PracticeQuestion.objects.filter(round__worker=viewer, practice_clip=clip.pk)
    own_work = [clip.assignments.filter(worker=viewer), clip.captions.filter(worker=viewer)]
    grants = [practised] if clip.state == Clip.State.REMOVED else own_work
    if not clip.sha256 or not (viewer.reviews or any(rows.exists() for rows in grants)):
        raise Http404
    return clip
