"""What must always hold of the queue, checked by counting from scratch."""

from collections.abc import Iterator

from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.models import COUNTED, Assignment, Campaign, Caption, CaptionImport, Clip, Job, Revision
from annotation.services import jobs
from annotation.services.locking import snapshot

State = Assignment.State
EXAMPLES = 3


def breaches() -> list[str]:
    found = []
    with snapshot():
        for campaign in Campaign.objects.order_by("slug"):
            for fault, names in _faults(campaign):
                if clips := sorted(set(names)):
                    examples = ", ".join(clips[:EXAMPLES])
                    found.append(f"In {campaign.slug}, clips {fault}: {len(clips):,}, such as {examples}.")
    return found


def _faults(campaign: Campaign) -> Iterator[tuple[str, QuerySet]]:
    def clips_of(rows: QuerySet) -> QuerySet:
        return rows.values_list("clip__name", flat=True)

    captions = Caption.objects.filter(campaign=campaign)
    counted = captions.filter(status__in=COUNTED)
    written = counted.filter(batch=None)
    assignments = Assignment.objects.filter(worker__campaign=campaign)
    same_seat = {"clip": OuterRef("clip"), "worker": OuterRef("worker")}

    by_person = counted.exclude(worker=None).values("clip", person_id=Coalesce("worker__primary", "worker"))
    repeated = by_person.annotate(n=Count("*")).filter(n__gt=1)
    yield "with two captions by one worker", repeated.values_list("clip__name", flat=True)
    seated = Assignment.objects.filter(state=State.SUBMITTED, slot__isnull=False, **same_seat)
    yield "with a caption that holds no slot", clips_of(written.filter(~Exists(seated)))
    its_caption = Caption.with_hidden.filter(status__in=COUNTED, **same_seat)
    uncaptioned = assignments.filter(~Exists(its_caption), state=State.SUBMITTED)
    yield "with a finished slot that has no caption", clips_of(uncaptioned)
    its_original = Revision.objects.filter(caption=OuterRef("pk"), version=1)
    yield "with a caption that has no history", clips_of(captions.filter(~Exists(its_original)))

    # Until these jobs have run, slots are known to lag behind an import or a change of the target.
    imports = CaptionImport.objects.filter(campaign=campaign).values("pk")
    if Job.objects.filter(kind=jobs.IMPORTED_SLOTS.name, subject__in=imports).exists():
        return
    if jobs.find(jobs.CAMPAIGN_SLOTS, campaign.pk).exists():
        return
    clips = Clip.objects.filter(campaign=campaign).values_list("name", flat=True)
    held = _count(Assignment.objects.filter(clip=OuterRef("pk"), slot__isnull=False))
    imported = _count(Caption.objects.filter(clip=OuterRef("pk"), status__in=COUNTED).exclude(batch=None))
    miscounted = clips.exclude(open_slots=campaign.captions_per_clip - held - imported)
    yield "whose open slots are miscounted", miscounted
    is_open = Q(open_slots__gt=0, state=Clip.State.ACTIVE) & ~Q(sha256="")
    yield "that are open but not in the queue", clips.filter(is_open, ticket=None)
    yield "that are in the queue but not open", clips.exclude(is_open).exclude(ticket=None)
    yield "with a ticket that was never dealt", clips.filter(ticket__gt=campaign.last_ticket)


def _count(rows: QuerySet) -> Subquery:
    return Subquery(rows.values(n=Func(F("pk"), function="COUNT")))
