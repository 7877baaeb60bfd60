"""Prometheus metrics. All come from the database, so every web server gives the same answer."""

from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client import CollectorRegistry, Gauge, generate_latest

from annotation.models import Assignment, Campaign, Job, Status
from annotation.services import jobs

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def exposition() -> bytes:
    registry, now = CollectorRegistry(), timezone.now()

    def gauge(name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="dokodare", registry=registry)

    captions = gauge("captions", "Captions in each status.", "campaign", "status")
    open_clips = gauge("open_clips", "Clips that a worker could claim.", "campaign")
    leases = gauge("leases", "Slots that workers hold.", "campaign")
    at_work = gauge("workers_at_work", "People who claimed a clip within the time of a lease.", "campaign")
    for campaign in Campaign.objects.all():
        counts = dict(campaign.captions.values_list("status").annotate(n=Count("*")))
        for status in Status.values:
            captions.labels(campaign.slug, status).set(counts.get(status, 0))
        open_clips.labels(campaign.slug).set(campaign.clips.filter(ticket__isnull=False).count())
        held = Assignment.objects.filter(worker__campaign=campaign, expires_at__gte=now)
        leases.labels(campaign.slug).set(held.count())
        active = campaign.members.filter(claimed_at__gte=now - settings.DOKODARE_LEASE)
        at_work.labels(campaign.slug).set(active.count())

    unfinished = gauge("jobs", "Jobs that are waiting or running.", "kind")
    failing = gauge("jobs_failing", "Jobs whose last run ended in an error.", "kind")
    delay = gauge("job_delay_seconds", "How long the oldest due job has waited for a worker.", "kind")
    for kind in jobs.KINDS:
        rows = Job.objects.filter(kind=kind)
        unfinished.labels(kind).set(rows.count())
        failing.labels(kind).set(rows.exclude(last_error="").count())
        oldest = jobs.due().filter(kind=kind).aggregate(at=Min("due_at"))["at"] or now
        delay.labels(kind).set(max(0, (now - oldest).total_seconds()))
    return generate_latest(registry)
