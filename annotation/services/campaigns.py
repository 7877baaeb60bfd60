"""Creating, finding and configuring campaigns."""

import random
from typing import Any

from django.core.exceptions import ValidationError

from annotation.models import Assignment, Campaign, Lane, User
from annotation.models.campaigns import MOST_CAPTIONS_PER_CLIP
from annotation.services import jobs, log, slots, statements
from annotation.services.locking import ROWS_PER_TURN, changing, in_turns, writing
from pipeline.refusal import Refusal


def find_campaign(slug: str) -> Campaign:
    campaign = Campaign.objects.filter(slug=slug).first()
    if campaign is None:
        known = ", ".join(Campaign.objects.order_by("slug").values_list("slug", flat=True))
        advice = f"Choose one with --campaign: {known}." if known else "Import clips to create one."
        raise Refusal(f"There is no campaign called {slug}. {advice}")
    return campaign


def check_campaign(slug: str, captions_per_clip: int | None = None) -> None:
    """Refuse what `open_campaign` would refuse, without writing."""
    try:
        Campaign._meta.get_field("slug").clean(slug, None)
    except ValidationError:
        raise Refusal(f"A campaign's slug is 1 to 50 letters, digits, - or _, and {slug!r} is not.") from None
    if captions_per_clip is not None and not 1 <= captions_per_clip <= MOST_CAPTIONS_PER_CLIP:
        raise Refusal(
            f"Captions per clip must be from 1 to {MOST_CAPTIONS_PER_CLIP}, not {captions_per_clip}."
        )


def open_campaign(slug: str, captions_per_clip: int | None = None) -> Campaign:
    """The campaign with this slug, created if need be, and with this target if one is given."""
    check_campaign(slug, captions_per_clip)
    with writing():
        campaign, _ = Campaign.objects.get_or_create(slug=slug, defaults={"name": slug})
    if captions_per_clip is not None:
        configure(campaign, captions_per_clip=captions_per_clip)
        for job in jobs.find(jobs.CAMPAIGN_SLOTS, campaign.pk):  # a command cannot count on a server
            jobs.run(job.pk)
    return campaign


def create(owner: User, campaign: Campaign) -> None:
    with writing():
        campaign.save()
        log.record(owner, campaign, "campaign-made")


def configure(campaign: Campaign, actor: User | None = None, **values: Any) -> None:
    """Set any of the campaign's settings, and see to what follows."""
    with changing(campaign):
        changed = {name for name, value in values.items() if getattr(campaign, name) != value}
        if not changed:
            return
        if "currency" in changed:
            statements.validate_currency(campaign, values["currency"])
        log.record(actor, campaign, "settings-changed", **{name: _logged(name, values) for name in changed})
        if changed & {"guidelines", "examples"}:
            campaign.past_guidelines.create(
                version=campaign.guidelines_version,
                guidelines=campaign.guidelines,
                examples=campaign.examples,
            )
            campaign.guidelines_version += 1
        for name in changed:
            setattr(campaign, name, values[name])
        if "rule_settings" in changed:
            campaign.rules_version += 1
            jobs.request(jobs.ASSESSMENT, campaign.pk)
        campaign.save()
        if "captions_per_clip" in changed:
            _request_recount(campaign)
        if "state" in changed and campaign.state == Campaign.State.FINISHED:
            leases = Assignment.objects.filter(expires_at__isnull=False, worker__campaign=campaign)
            slots.release(campaign, list(leases), Assignment.State.EXPIRED)


def _request_recount(campaign: Campaign) -> None:
    """Recount open slots in this transaction if one batch holds every clip, and in a job otherwise."""
    clip_ids = list(campaign.clips.values_list("pk", flat=True)[: ROWS_PER_TURN + 1])
    if len(clip_ids) <= ROWS_PER_TURN:
        slots.recount(campaign, clip_ids, Lane.FRESH)
    else:
        jobs.request(jobs.CAMPAIGN_SLOTS, campaign.pk)


def recount_campaign_slots(campaign_id: int) -> bool:
    """The job that applies a new `captions_per_clip`, in short transactions that workers can come between."""
    campaign = Campaign.objects.get(pk=campaign_id)
    clip_ids = list(campaign.clips.values_list("pk", flat=True))
    random.shuffle(clip_ids)  # across batches too, or the queue would serve one label after another
    for batch in in_turns(clip_ids):
        with changing(campaign):
            slots.recount(campaign, batch, Lane.FRESH)
    return False


def _logged(name: str, values: dict[str, Any]) -> str:
    """The new value, unless it is free text, which could name a person."""
    is_free_text = name in ("name", "guidelines", "examples", "rule_settings")
    return "" if is_free_text or values[name] is None else str(values[name])


def new_edition(campaign: Campaign) -> None:
    """Note that what a release would hold may have changed. Call it inside `changing`."""
    campaign.edition += 1
    campaign.save(update_fields=["edition"])
