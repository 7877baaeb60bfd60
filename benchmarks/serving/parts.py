"""What is timed. Each part yields a title and a figure at a time."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlsplit

from benchmarks.campaign import WORKERS
from benchmarks.phrases import generate_captions
from benchmarks.serving import in_browser
from benchmarks.serving.load import Connection, after, median_ms, submit_until
from pipeline.checks import check
from tests.support.installation import Installation
from tests.support.processes import wait_until

# Reports come last, because a reported clip would go to the head of the review queue.
PARTS = ("submit", "browser", "review", "pages", "crowd", "rescore", "api")
Figures = Iterator[tuple[str, str]]
SEARCHES = ("部", "男性", "ている", "麒麟", "存在しない語句")
ADMIN = "/admin/campaigns/default"


class Bench:
    def __init__(self, installation: Installation, scratch: Path) -> None:
        from annotation.models import Campaign, Credential, User
        from annotation.services import accounts

        self.installation, self.port, self.scratch = installation, installation.port, scratch
        self.campaign = Campaign.objects.get(slug="default")
        workers = User.objects.filter(username__startswith="worker").order_by("username")
        self.tokens = [accounts.issue(user, Credential.Kind.TOKEN) for user in workers]
        # Text that the server has not seen, so that it has no check cached.
        unseen = (phrases for _, phrases in generate_captions(12_000, seed=time.time_ns() % 2**31))
        self.texts = iter([phrases for phrases in unseen if not check(phrases)])

    def signed_in(self, name: str) -> Connection:
        from django.test import Client

        from annotation.services.accounts import find_user

        client, csrf = Client(), "c" * 32
        client.force_login(find_user(name), "django.contrib.auth.backends.ModelBackend")
        cookies = f"sessionid={client.cookies['sessionid'].value}; csrftoken={csrf}"
        return Connection(self.port, {"Cookie": cookies, "X-CSRFToken": csrf})

    def load(self, workers: int, is_over):
        return submit_until(self.port, self.tokens[:workers], self.texts, is_over)

    def settle(self) -> None:
        from annotation.models import Job

        wait_until(lambda: not Job.objects.exists(), seconds=3600)

    def submit(self) -> Figures:
        self.load(8, after(2))
        self.settle()
        yield "Submit and next clip, 1 worker", str(self.load(1, after(8)))
        yield "Submit and next clip, 8 workers", str(self.load(8, after(15)))

    def browser(self) -> Figures:
        link = self.installation.sign_in_link("worker100")
        yield from in_browser.measure(self.installation.url + link[link.index("/sign-in/") :], self.texts)

    def api(self) -> Figures:
        worker = Connection(self.port, {"Authorization": f"Token {self.tokens[-1]}"})
        claim = partial(worker.post, "/api/v1/campaigns/default/claim")
        held = claim()["assignments"]
        video = urlsplit(held[0]["video_url"]).path

        def give_up(how: str) -> None:
            path = f"/api/v1/assignments/{held[0]['id']}/{how}"
            held[:] = worker.post(path, {"cause": "nobody"})["assignments"]

        requests = {
            "claim": claim,
            "check": lambda: worker.post("/api/v1/campaigns/default/check", next(self.texts)._asdict()),
            "video": partial(worker.request, "GET", video),
            "skip": partial(give_up, "skip"),
            "report": partial(give_up, "report"),
        }
        for name, request in requests.items():
            yield f"API, {name}", f"{median_ms(request):.1f} ms"

    def review_one(self, reviewer: Connection) -> None:
        from annotation.models import Caption

        clip = reviewer.post(f"{ADMIN}/review/next/")["cards"][0]["clip"]
        seen = list(Caption.objects.filter(clip=clip, status="pending").values("id", "version"))
        reviewer.post(
            f"/api/v1/campaigns/default/clips/{clip}/decisions", {"kind": "approve", "captions": seen}
        )

    def review(self) -> Figures:
        reviewer = self.signed_in("reviewer")
        yield "Next review item", f"{median_ms(partial(reviewer.post, f'{ADMIN}/review/next/')):.0f} ms"
        yield "Next review item, and approving it", f"{median_ms(lambda: self.review_one(reviewer)):.0f} ms"
        for title, path in [("page", f"{ADMIN}/captions/"), ("API", "/api/v1/campaigns/default/captions")]:
            times = {
                text: median_ms(partial(reviewer.request, "GET", f"{path}?q={quote(text)}"))
                for text in SEARCHES
            }
            yield f"Search, {title}", ", ".join(f"{text} {ms:.0f} ms" for text, ms in times.items())

    def pages(self) -> Figures:
        from django.urls import reverse

        from annotation.navigation import SECTIONS

        manager, worker = self.signed_in("manager"), self.signed_in("worker101")
        visits = [(manager, "/"), (manager, f"{ADMIN}/replace/spellings/")]
        visits += [(manager, f"{ADMIN}/replace/?slot=person&find={quote('男性')}&replace={quote('男の人')}")]
        visits += [(manager, f"{ADMIN}/captions/decide/?verdict=approve")]
        for _, role, routes in SECTIONS:
            visitor = worker if role == "worker" else manager
            visits += [(visitor, reverse(route, args=["default"])) for route in routes]
        for visitor, path in visits:
            visitor.request("GET", path)
        self.settle()
        for visitor in manager, worker:
            visitor.http.close()  # the server hangs up on an idle one, and the next request reconnects
        for visitor, path in visits:
            yield path.split("?")[0], f"{median_ms(partial(visitor.request, 'GET', path), 5):.0f} ms"

    def crowd(self) -> Figures:
        export = self.installation.start("export_dataset", self.scratch / "release")
        reviewer, reviewed = self.signed_in("reviewer"), 0
        with ThreadPoolExecutor(1) as pool:
            working = pool.submit(self.load, WORKERS, lambda: export.poll() is not None)
            while not working.done():
                self.review_one(reviewer)
                reviewed += 1
        load = working.result()
        if export.returncode:
            raise RuntimeError(export.stderr.read())
        counts = sorted(map(len, load.waits))
        shares = f"{counts[0]} to {counts[-1]} captions each, and {reviewed} clips reviewed"
        yield "125 workers during an export and review", f"{load}; {shares}"

    def rescore(self) -> Figures:
        from annotation.services import assessment, campaigns

        self.settle()
        campaigns.configure(self.campaign, rule_settings={"opinion": {"words": [f"語{time.time_ns()}"]}})
        start = time.perf_counter()
        yield "1 worker while every caption is scored again", str(self.load(1, after(10)))
        wait_until(lambda: not assessment.waiting(self.campaign).exists(), seconds=3600)
        yield "Scoring every caption again", f"{time.perf_counter() - start:.0f} s"
