"""Keeps 125 workers submitting while servers are killed with SIGKILL, then looks for anything lost.

    python -m benchmarks.faults [--kills 50] [--only production|embedded]

It needs what the tests need. Everything runs on loopback, and only processes that it started are killed.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from pipeline.progress import silent, terminal_progress
from tests.support.installation import Installation
from tests.support.stack import running_stack
from tests.support.team import Team, enrol, stored_texts

WORKERS = 125
CLIPS_PER_KILL = 400
# A short job lease, so that the run need not wait half a minute for each job that it kills.
TUNING = {"DOKODARE_JOB_LEASE_SECONDS": "6"}
VICTIMS = ["video-worker", "web-1", "postgres", "worker", "redis", "beat", "web-2"]

# Submits alone would leave the video queue idle.
ASK_FOR_RELEASE = """
from annotation.services import accounts, transfers
manager = accounts.admit_owner(Campaign.objects.get(), accounts.owner())
options = {"settings": {"formats": ["jsonl"], "include_unreviewed": True}, "split": {}}
transfers.start(manager, transfers.create(manager, Transfer.Kind.RELEASE, options, {}))
"""
STATE = """
from django.db.models import Count
per_clip = Caption.objects.filter(status__in=COUNTED).values("clip").annotate(n=Count("*"))
print(json.dumps({
    "over_target": per_clip.filter(n__gt=5).count(),
    "unfinished_jobs": Job.objects.count() + Caption.objects.filter(sentence="").count()
    + Transfer.objects.exclude(state=Transfer.State.DONE).count(),
}))
"""


@dataclass(frozen=True)
class Outcome:
    kills: int
    acknowledged: int
    failed_attempts: int
    faults: dict[str, int]

    @property
    def is_sound(self):
        return not any(self.faults.values())


def run(installation, restarts, progress=silent):
    """Each of `restarts` kills something and brings it back."""
    team = Team(installation.url, enrol(installation, WORKERS, CLIPS_PER_KILL * len(restarts)), pause=3)
    with team.working():
        for number, restart in enumerate(restarts):
            team.wait_for_more(WORKERS // 5)
            if VICTIMS[number % len(VICTIMS)] == "video-worker":
                installation.python(ASK_FOR_RELEASE)
            time.sleep(random.random())
            restart()
            progress("Kills", number + 1, len(restarts))
        team.wait_for_more(WORKERS // 5)

    deadline = time.monotonic() + 300
    while (state := installation.python(STATE))["unfinished_jobs"] and time.monotonic() < deadline:
        time.sleep(3)
    stored, acknowledged = Counter(stored_texts(installation)), set(team.acknowledged)
    doctor = installation.attempt("doctor").stdout
    faults = {
        "lost": len(acknowledged - stored.keys()),
        "duplicated": sum(count > 1 for count in stored.values()),
        "unacknowledged": len(stored.keys() - acknowledged),
        **state,
        # Not its storage check, because these clips have no video.
        "unsound": sum(f"ok     {name}" not in doctor for name in ("database", "broker", "queue", "jobs")),
    }
    return Outcome(len(restarts), len(acknowledged), team.failed_attempts, faults)


def production(kills, progress=silent):
    with running_stack(**TUNING) as stack:

        def restart(container):
            container.kill()
            time.sleep(random.random())
            container.start()
            container.wait_until_healthy()

        victims = [stack.containers[name] for name in islice(cycle(VICTIMS), kills)]
        return run(stack, [lambda victim=victim: restart(victim) for victim in victims], progress)


def embedded(kills, progress=silent):
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder, "home"), **TUNING)

        def restart():
            installation.stop()
            installation.serve()

        try:
            installation.serve()
            return run(installation, [restart] * kills, progress)
        finally:
            installation.stop()


def main():
    runs = {"production": production, "embedded": embedded}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=50, help="in each of the two runs")
    parser.add_argument("--only", choices=runs)
    options = parser.parse_args()
    outcomes = []
    for name in [options.only] if options.only else runs:
        with terminal_progress() as progress:
            outcomes.append(runs[name](options.kills, progress))
        print(f"{name}: {outcomes[-1]}", flush=True)
    sys.exit(not all(outcome.is_sound for outcome in outcomes))


if __name__ == "__main__":
    main()
