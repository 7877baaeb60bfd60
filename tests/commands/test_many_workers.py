"""The queue's promise, over HTTP, against a real server on each database."""

import random
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import requests

LEASE_SECONDS = 4

SET_UP = """
from annotation.services import accounts
from tests.support.lab import Lab
campaign = Lab(clips={clips}).campaign
roles = [Role.REVIEWER] + [Role.WORKER] * {workers}
users = [accounts.add_user(campaign, f"person{{n}}", role) for n, role in enumerate(roles)]
print(json.dumps([accounts.issue(user, Credential.Kind.TOKEN) for user in users]))
"""


class Team:
    def __init__(self, url):
        self.api = f"{url}/api/v1"
        self.finished = Event()
        self.acknowledged = []
        self.happened = Counter()

    def session(self, token):
        session = requests.Session()
        session.headers["Authorization"] = f"Token {token}"
        return session

    def post(self, session, path, expected, body=None):
        reply = session.post(f"{self.api}/{path}", json=body, timeout=120)
        assert reply.status_code == expected, reply.text
        return reply.json()

    def work(self, number, token):
        chance, session, held = random.Random(number), self.session(token), []
        for turn in range(10_000):
            if self.finished.is_set():
                return
            if not held:
                self.finished.wait(chance.uniform(0.5, 3))
                held = self.post(session, "campaigns/default/claim", 200)["assignments"]
                continue
            path = f"assignments/{held[0]['id']}"
            # Each worker's first turns are unreliable, so that even a small team does everything.
            move = ("skip", "lapse", "repeat", "submit")[(number + turn) % 4] if turn < 6 else "submit"
            self.happened[move] += 1
            if move == "skip":
                held = self.post(session, f"{path}/skip", 200)["assignments"]
                continue
            if move == "lapse":
                time.sleep(LEASE_SECONDS + 1)
            phrases = {
                "place": "部屋",
                "person": f"{number + 2}人の男性",
                "action": f"本を{turn}冊読んでいる",
            }
            held = self.post(session, f"{path}/submit", 201, phrases)["assignments"]
            self.acknowledged.append((phrases["person"], phrases["action"]))
            if move == "repeat":
                reply = session.post(f"{self.api}/{path}/submit", json=phrases, timeout=120)
                # It is new again if it was rejected, and the clip came back, within that moment.
                if reply.status_code != 200:
                    self.acknowledged.append((phrases["person"], phrases["action"]))
                held = reply.json()["assignments"]

    def captions(self, session):
        return session.get(f"{self.api}/campaigns/default/captions?page_size=1000", timeout=120).json()[
            "results"
        ]

    def review(self, token, rejections, wanted):
        session, deadline = self.session(token), time.monotonic() + 400
        while time.monotonic() < deadline:
            pending = [each for each in self.captions(session) if each["status"] == "pending"]
            if len(pending) >= wanted and not rejections:
                return
            for caption in pending[: min(rejections, 5)]:
                path = f"campaigns/default/clips/{caption['clip_number']}/decisions"
                self.post(session, path, 201, {"kind": "reject", "reason": "違う", "captions": [caption]})
                rejections -= 1
            time.sleep(1)


@pytest.mark.parametrize(("workers", "clips"), [(125, 100), (5, 12)])
def test_every_clip_ends_with_five_different_workers(any_installation, workers, clips):
    installation = any_installation
    installation.environment["DOKODARE_LEASE_SECONDS"] = str(LEASE_SECONDS)
    installation.run("migrate")
    reviewer, *tokens = installation.python(SET_UP.format(clips=clips, workers=workers))
    installation.serve()

    team = Team(installation.url)
    with ThreadPoolExecutor(workers) as pool:
        working = [pool.submit(team.work, number, token) for number, token in enumerate(tokens)]
        try:
            team.review(reviewer, rejections=clips // 4, wanted=5 * clips)
        finally:
            team.finished.set()
    for worker in working:
        worker.result()

    captions = team.captions(team.session(reviewer))
    by_clip = defaultdict(list)
    for caption in captions:
        if caption["status"] == "pending":
            by_clip[caption["clip"]].append(caption["worker"])
    assert [(len(names), len(set(names))) for names in by_clip.values()] == [(5, 5)] * clips
    assert Counter((each["person"], each["action"]) for each in captions) == Counter(team.acknowledged)
    assert sum(caption["status"] == "rejected" for caption in captions) == clips // 4
    assert team.happened.keys() == {"skip", "lapse", "repeat", "submit"}
