"""What the API takes and gives."""

from collections.abc import Iterable
from typing import Any, NotRequired, TypedDict

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request

from annotation.language import current_language
from annotation.models import Assignment, Campaign, Caption, Membership, Report, Status
from annotation.services import answers, gate
from annotation.services.findings import Checked, check_typed
from pipeline.checks import MAX_LENGTH
from pipeline.checks.rule import FindingJson
from pipeline.text.template import SLOTS, Phrases


def validated(serializer: type[serializers.Serializer[Any]], request: Request) -> dict[str, Any]:
    given = serializer(data=request.data)
    given.is_valid(raise_exception=True)
    return given.validated_data


def phrases_of(data: dict[str, Any]) -> Phrases:
    return Phrases(*(data[slot] for slot in SLOTS))


def _phrase() -> serializers.CharField:
    # A missing or blank phrase is for the checks to refuse, in the worker's language.
    return serializers.CharField(allow_blank=True, trim_whitespace=False, default="")


class PhrasesSerializer(serializers.Serializer[Any]):
    place = _phrase()
    person = _phrase()
    action = _phrase()


class SubmitSerializer(PhrasesSerializer):
    seen_warnings = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Each as `slot:rule`. If this is given, any other warning gets a 422, as an error does.",
    )


class AttemptSerializer(SubmitSerializer):
    previous_captions = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="From the assignment, or 0 if it has none. With it, a late repeat of a caption that has "
        "been rejected since is not stored as the new answer.",
    )


class ReportSerializer(serializers.Serializer[Any]):
    cause = serializers.ChoiceField(Report.Cause.values)


class FindingBody(FindingJson):
    found: str


def _findings_body(checked: Checked) -> list[FindingBody]:
    return [
        {
            **finding.as_json(current_language()),
            "found": checked.phrases.by_slot()[finding.slot][slice(*finding.span)][:MAX_LENGTH],
        }
        for finding in checked.findings
    ]


class Returned(TypedDict):
    after: str
    reason: NotRequired[str]
    sentence: NotRequired[str]


class AssignmentBody(TypedDict):
    id: int
    video_url: str
    returned: NotRequired[Returned]
    previous_captions: NotRequired[int]


def _assignment_body(lease: Assignment) -> AssignmentBody:
    body: AssignmentBody = {"id": lease.pk, "video_url": reverse("video", args=[lease.clip_id])}
    if lease.returned_after:
        body["returned"] = {"after": lease.returned_after}
        own = answers.get_own_captions(lease)
        if caption_count := own.count():
            body["previous_captions"] = caption_count
        if rejected := own.filter(status=Status.REJECTED).order_by("pk").last():
            body["returned"] |= {"reason": rejected.rejection, "sentence": rejected.phrases.sentence}
    return body


class AssignmentsSerializer(serializers.Serializer[Any]):
    """All but `assignments` are left out unless they apply."""

    assignments = serializers.SerializerMethodField()
    stopped = serializers.ChoiceField([Campaign.State.PAUSED, Campaign.State.FINISHED], required=False)
    batch_left = serializers.IntegerField(
        required=False, help_text="Captions left in a crowd worker's batch."
    )
    new_guidelines = serializers.BooleanField(required=False, help_text="They changed since last seen.")

    def get_assignments(self, held: dict[str, Any]) -> list[AssignmentBody]:
        return [_assignment_body(lease) for lease in held["leases"]]


def assignments_body(worker: Membership, leases: Iterable[Assignment]) -> dict[str, Any]:
    held: dict[str, Any] = {"leases": leases}
    if worker.campaign.state != Campaign.State.RUNNING:
        held["stopped"] = worker.campaign.state
    if worker.batch_left is not None:
        held["batch_left"] = worker.batch_left
    if worker.has_new_guidelines:
        held["new_guidelines"] = True
    return AssignmentsSerializer(held).data


class FindingsSerializer(serializers.Serializer[Any]):
    findings = serializers.SerializerMethodField()

    def get_findings(self, checked: Checked) -> list[FindingBody]:
        return _findings_body(checked)


class DetailSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()


class BarredSerializer(DetailSerializer):
    obstacle = serializers.ChoiceField(list(gate.EXPLANATIONS), required=False)


class CaptionSerializer(serializers.ModelSerializer[Caption]):
    clip = serializers.CharField(source="clip.name")
    clip_number = serializers.IntegerField(source="clip_id")
    label = serializers.CharField(source="clip.label")  # type: ignore[assignment]
    worker = serializers.CharField(source="worker.name", allow_null=True)
    sentence = serializers.CharField(source="phrases.sentence")
    findings = serializers.SerializerMethodField()
    risk_reasons = serializers.ListField(source="reason_ids", child=serializers.CharField())

    class Meta:
        model = Caption
        fields = (
            *("id", "version", "clip", "clip_number", "label", "worker", *SLOTS, "sentence"),
            *("status", "basis", "rejection", "corrected", "findings", "risk", "risk_reasons", "created_at"),
        )

    def get_findings(self, caption: Caption) -> list[FindingBody]:
        return _findings_body(check_typed(self.context["campaign"], caption.phrases))
