"""A campaign that has one of everything, made through its pages, with one text typed into every field."""

import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from annotation.models import Assignment, Clip, Decision, Period, PracticeQuestion, Transfer, User
from annotation.services import accounts
from pipeline.checks import RULES
from pipeline.text.template import Phrases
from tests.app.transferring import finished, press, table
from tests.app.visitors import Visitor, crowd_link, invite
from tests.support.lab import GOOD, Lab, run_jobs
from tests.support.routes import fill, routes

ADMIN = "/admin/campaigns/<slug>"
NOT_PAGES = ("/api/", "/healthz", "/metrics", "/language/", "/sign-out/")


class Furnished(Lab):
    """`folder` is an empty one of the server's, and `videos` a folder of six."""

    def __init__(self, videos, folder, text="メモ"):
        super().__init__(clips=0)
        self.text, self.values = text, {"slug": self.campaign.slug}
        self.phrases = Phrases(*(text + phrase for phrase in GOOD))
        self.manager, self.reviewer = self.person("manager", "manager"), self.person("reviewer", "reviewer")
        self.worker, self.owner = self.person("worker"), self.person("chief", "manager")
        User.objects.filter(pk=self.owner.user.pk).update(is_superuser=True)
        self._upload(videos, folder)
        self._configure()
        self._let_people_in()
        self._write_and_review()
        self._close_and_release()
        run_jobs()

    def save(self, route, data, *arguments, by=None, **query):
        """Send a form that must be accepted."""
        response = (by or self.manager).post(route, data, *arguments, **query)
        assert response.status_code == 200 and response.redirect_chain, route
        assert not re.findall('notice error" role="status">(.*)</p>', response.text), route

    def _upload(self, videos, folder):
        name = self.text.replace("/", "")
        self.manager.post("admin:imports", {})
        transfer = Transfer.objects.get()
        for video in sorted(videos.rglob("*.mp4")):
            file = SimpleUploadedFile("video", video.read_bytes())
            self.manager.post(
                "admin:upload-file", {"path": f"{name}/{video.name}", "file": file}, transfer.pk
            )
        press(self.manager, transfer, "start")
        self.values[f"{ADMIN}/transfers/<transfer_id>/files/"] = self.url("admin:upload-file", transfer.pk)
        self.clips = list(Clip.objects.order_by("name"))  # parallel conversion shuffles the primary keys
        (folder / name).mkdir()
        self.save("admin:allow-folder", {"path": folder / name}, by=self.owner)
        finished(self.manager, "admin:import-folder", {"folder": folder / name, "id_prefix": name})

    def _configure(self):
        text = self.text
        settings = {"captions_per_clip": 5, "time_zone": "Asia/Tokyo", "rate": 10, "currency": "JPY"}
        self.save("admin:settings", {"name": text, **settings})
        levels = {f"{rule}-level": "warning" for rule in RULES}  # so that any text gets in
        self.save("admin:rules", levels | {"banned-word-words": text, "opinion-allowed": text})
        self.save("admin:consent", {"text": text})
        self.save("admin:model-answers", self.phrases._asdict(), self.clips[0].pk)
        self.save("admin:practice", {"size": 1})
        route = f"{ADMIN}/practice/clips/<clip_number>/"
        self.values[route] = self.url("admin:model-answers", self.clips[0].pk)

    def _let_people_in(self):
        self.save("admin:invitations", {"role": "worker", "most_uses": 5, "days": 7, "note": self.text})
        self.values["/join/<secret>"] = invite(self.manager)
        self.values["/crowd/<secret>"] = crowd_link(self.owner, note=self.text, batch_size=1)
        newcomer = self.person("newcomer").user
        self.values["/sign-in/link/<secret>"] = "/sign-in/link/" + accounts.issue(newcomer, "link")
        self.guest = Visitor(self, self.values["/crowd/<secret>"], query={"PROLIFIC_PID": self.text})
        self.save("consent", {"version": 1}, by=self.reviewer)
        for person in (self.guest, self.worker):
            self.save("consent", {"version": 1}, by=person)
            asked = person.post("practice", {}).request["PATH_INFO"]
            person.client.post(asked, self.phrases._asdict())
        self.guest.do_batch()
        self.values["question_id"] = PracticeQuestion.objects.latest("pk").pk
        self.values["member_id"] = self.worker.member.pk

    def _write_and_review(self):
        text, reviewer = self.text, self.reviewer
        self.worker.page("work")
        approved, rejected, corrected, pending = (self.worker.write(self.phrases) for _ in range(4))
        reviewer.decide("approve", approved)
        reviewer.decide("reject", rejected, reason=text)
        reviewer.decide("correct", corrected, **self.phrases._replace(place=f"居間{text}")._asdict())
        self.values |= {"decision_id": Decision.objects.latest("pk").pk, "caption_id": pending.pk}
        held = Assignment.objects.get(pk=self.worker.claim()[0])
        self.values |= {"assignment_id": held.pk, "clip_number": pending.clip_id}
        reviewer.api(f"assignments/{reviewer.claim()[0]}/report", {"cause": "nobody"})

        quoted = '"{}"'.format(text.replace('"', '""'))
        rows = (
            f"clip,place,person,action,worker\nsecret-001,{quoted},人,走る,{quoted}\n{quoted},屋外,人,走る,\n"
        )
        options = {"captions": table(f"{text}.csv", rows), "skip_invalid": "on"}
        self.caption_import = finished(self.manager, "admin:import-captions", options)
        assert self.caption_import.counts.get("added") == 1, self.caption_import.counts
        route = f"{ADMIN}/imports/captions/<transfer_id>/"
        self.values[route] = self.url("admin:import-again", self.caption_import.pk)
        seen = {"seen_at": timezone.now().isoformat()}
        self.save("admin:replace", seen, by=reviewer, slot="place", find="居間", replace=text)
        self.save("admin:captions-decide", seen | {"reason": text}, verdict="reject", q="走る")
        self.imported([(at, GOOD, "") for at in (1, 1, 2, 2)])
        run_jobs()
        self.save("admin:audit", {"sample_size": 1}, by=self.owner)
        example = {"form-0-kind": "bad", "form-0-sentence": text, "form-0-why": text}
        forms = {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0}
        self.save("admin:guidelines", {"version": 1, "text": text, **example, **forms})

    def _close_and_release(self):
        self.save("admin:statements", {})
        options = {"formats": ["csv"], "include_unreviewed": "on", "caption_licence": self.text}
        self.release = finished(self.manager, "admin:releases", options)
        assert self.release.product, self.release.error
        self.values |= {"period_id": Period.objects.get().pk, "transfer_id": self.release.pk}
        for route in ("dashboard", "statistics", "spellings"):
            self.manager.page(f"admin:{route}")

    def visits(self):
        """Each page, with somebody who can open it. A stranger is None."""
        people = {"/campaigns/<slug>/write/batch/": self.guest, "/campaigns/": self.worker}
        people |= dict.fromkeys(["/sign-in/", "/join/", "/crowd/"])
        for route in routes():
            if not route.startswith(NOT_PAGES):
                person = next((who for start, who in people.items() if route.startswith(start)), self.owner)
                yield person, fill(route, self.values)
        yield self.reviewer, self.url("work")
        yield self.reviewer, self.url("admin:audit")
        yield self.reviewer, self.url("admin:replace", slot="person", find="女性", replace=self.text)
        yield self.reviewer, self.url("admin:captions-decide", verdict="reject")
        for route in ("review", "captions", "browse", "people", "practice"):
            yield self.manager, self.url(f"admin:{route}", q=self.text)


def furnish_installation(installation, videos, folder):
    """In an installation's own database. Returns the routes' values, and each page's session and path."""
    installation.run("migrate")
    code = f"""
from pathlib import Path
from django.conf import settings
from tests.support.furnished import Furnished
settings.ALLOWED_HOSTS.append("testserver")
lab = Furnished(Path({str(videos)!r}), Path({str(folder)!r}))
visits = [(person and person.client.session.session_key, path) for person, path in lab.visits()]
print(json.dumps([lab.values, visits]))
"""
    return installation.python(code)
