"""A campaign in the test's own database, whose people use the pages and the API through Django's client."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotation.models import COUNTED, Assignment, Caption, Clip, Job, Membership, Role
from annotation.services import accounts, jobs
from annotation.services.campaigns import open_campaign
from annotation.services.caption_import import ImportedCaption, import_captions
from annotation.services.clips import NewClip, add_clips
from pipeline.text.template import Phrases

GOOD = Phrases("台所", "赤い服の女性", "野菜を切っている")


class Person:
    def __init__(self, lab, name, role):
        self.lab = lab
        self.user = accounts.add_user(lab.campaign, name, Role(role))
        self.client = Client(headers={"Accept-Language": "en"})
        self.client.force_login(self.user, "django.contrib.auth.backends.ModelBackend")

    @property
    def member(self):
        return Membership.objects.get(user=self.user, campaign=self.lab.campaign)

    def api(self, path, data=None):
        return self.client.post(f"/api/v1/{path}", data or {}, content_type="application/json")

    def get(self, route, *arguments, **query):
        return self.client.get(self.lab.url(route, *arguments, **query))

    def page(self, route, *arguments, **query):
        """The text of a page that must open."""
        response = self.get(route, *arguments, **query)
        assert response.status_code == 200
        return response.text

    def post(self, route, data, *arguments, **query):
        return self.client.post(self.lab.url(route, *arguments, **query), data, follow=True)

    def claim(self):
        """The ids of the assignments held."""
        response = self.api(f"campaigns/{self.lab.campaign.slug}/claim")
        assert response.status_code == 200
        return [assignment["id"] for assignment in response.json()["assignments"]]

    def submit(self, assignment, phrases=GOOD, **extra):
        return self.api(f"assignments/{assignment}/submit", Phrases(*phrases)._asdict() | extra)

    def write(self, phrases=GOOD):
        """Caption the next clip, and return the caption."""
        assert self.submit(self.claim()[0], phrases).status_code == 201
        return Caption.objects.latest("pk")

    def decide(self, kind, *captions, clip=None, **details):
        seen = [{"id": caption.pk, "version": caption.version} for caption in captions]
        path = f"campaigns/{self.lab.campaign.slug}/clips/{clip or captions[0].clip_id}/decisions"
        return self.api(path, {"kind": kind, "captions": seen, **details})

    def undo(self, decision):
        return self.api(f"campaigns/{self.lab.campaign.slug}/decisions/{decision}/undo")


class Lab:
    def __init__(self, clips=3, captions_per_clip=5, slug="default"):
        self.campaign = open_campaign(slug, captions_per_clip)
        names = [f"{('walking', 'reading')[number % 2]}/secret-{number}" for number in range(clips)]
        add_clips(
            self.campaign,
            [
                NewClip(name, name.split("/")[0], sha256=hashlib.sha256(name.encode()).hexdigest(), seconds=5)
                for name in names
            ],
        )
        self.clips = list(Clip.objects.filter(campaign=self.campaign).order_by("pk"))

    def person(self, name, role="worker"):
        return Person(self, name, role)

    def url(self, route, *arguments, **query):
        return reverse(route, args=[self.campaign.slug, *arguments], query=query)

    def imported(self, rows, **options):
        """Import (clip's position, phrases, worker) rows, and return all of the campaign's captions."""
        captions = [
            ImportedCaption(self.clips[at].name, Phrases(*phrases), worker) for at, phrases, worker in rows
        ]
        import_captions(self.campaign, captions, **options)
        return self.captions()

    def captions(self):
        return list(Caption.objects.filter(campaign=self.campaign).order_by("pk"))

    def check_slots(self):
        """Open slots and tickets agree with a count from scratch."""
        self.campaign.refresh_from_db()
        for clip in Clip.objects.filter(campaign=self.campaign):
            counted = list(clip.captions.filter(status__in=COUNTED))
            leases = clip.assignments.filter(state="leased").count()
            assert clip.open_slots == self.campaign.captions_per_clip - len(counted) - leases
            assert (clip.ticket is not None) == (clip.open_slots > 0 and clip.state == "active")
            workers = [caption.worker_id for caption in counted if caption.worker_id]
            assert len(workers) == len(set(workers))


def run_jobs():
    """Run every job to its end, without waiting out delays."""
    while Job.objects.update(due_at=timezone.now()):
        for job in list(Job.objects.all()):
            jobs.run(job.pk)
        assert not list(Job.objects.exclude(last_error="").values_list("last_error"))


def let_leases_lapse():
    passed = settings.DOKODARE_LEASE + timedelta(seconds=1)
    Assignment.objects.update(expires_at=F("expires_at") - passed)
    Membership.objects.update(claimed_at=F("claimed_at") - passed)
