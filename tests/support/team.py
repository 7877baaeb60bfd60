"""Workers who caption through the API and, as the screen does, repeat a request until it is answered."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import requests

from tests.support.processes import wait_until

PATIENCE = 240

ENROL = """
from annotation.management.base import prepare_database
prepare_database()
from annotation.services import accounts
from tests.support.lab import Lab
campaign = Lab(clips={clips}).campaign
users = [accounts.add_user(campaign, f"person{{n}}", Role.WORKER) for n in range({workers})]
print(json.dumps([accounts.issue(user, Credential.Kind.TOKEN) for user in users]))
"""


def enrol(installation, workers, clips):
    """Adds clips without videos, and returns the workers' tokens."""
    return installation.python(ENROL.format(workers=workers, clips=clips))


def stored_texts(installation):
    texts = installation.python("print(json.dumps(list(Caption.objects.values_list('person', 'action'))))")
    return list(map(tuple, texts))


class Team:
    def __init__(self, url, tokens, pause=0.2):
        self.url, self.tokens, self.pause = url, tokens, pause
        self.acknowledged = []  # each caption's person and action, which no other has
        self.failed_attempts = 0
        self._finished = threading.Event()
        self._workers = []

    @contextmanager
    def working(self):
        """At the end, each worker still sees their last request answered."""
        self._finished.clear()
        with ThreadPoolExecutor(len(self.tokens)) as pool:
            self._workers = [pool.submit(self._work, *each) for each in enumerate(self.tokens)]
            try:
                yield self
            finally:
                self._finished.set()
        for worker in self._workers:
            worker.result()

    def wait_for_more(self, captions):
        goal = len(self.acknowledged) + captions

        def is_reached():
            for worker in self._workers:
                if worker.done():
                    worker.result()
            return len(self.acknowledged) >= goal

        wait_until(is_reached, PATIENCE)

    def _work(self, number, token):
        held = []
        while not self._finished.wait(random.uniform(0, 2 * self.pause)):
            if not held:
                held = self._insist(token, "campaigns/default/claim")
                continue
            texts = {"person": f"{number + 2}人の男性", "action": f"本を{held[0]['id']}冊読んでいる"}
            held = self._insist(token, f"assignments/{held[0]['id']}/submit", {"place": "部屋", **texts})
            self.acknowledged.append(tuple(texts.values()))

    def _insist(self, token, path, body=None):
        deadline, headers = time.monotonic() + PATIENCE, {"Authorization": f"Token {token}"}
        while time.monotonic() < deadline:
            with suppress(requests.RequestException):
                reply = requests.post(f"{self.url}/api/v1/{path}", json=body, headers=headers, timeout=60)
                if reply.status_code < 500:
                    assert reply.ok, reply.text
                    return reply.json()["assignments"]
            self.failed_attempts += 1
            time.sleep(random.uniform(0.5, 3))
        raise AssertionError(f"{path} was never answered")
