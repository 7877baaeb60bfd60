"""Workers and two reviewers act in any order, checked against a record of what each reviewer was shown."""

import random
import re
from collections import defaultdict
from contextlib import ExitStack
from types import SimpleNamespace

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from annotation.models import Audit, Caption, Decision
from annotation.services import audits, bulk_review
from pipeline.risk import LOW_RISK
from pipeline.text.template import Phrases
from tests.app.review_pages import PreviewPage, fetch_all_cards, fetch_cards, fetch_summary
from tests.support.lab import Lab, run_jobs

PLACES = ["台所", "白い台所", "明るい台所", "台所の隅"]
# Each is (find, replace). The last adds an error where the phrase ends in the text to find.
REPLACEMENTS = [("台所", "キッチン"), ("キッチン", "台所"), ("白い", "青い"), ("台所", "台所で")]
EXAMPLE_COUNT, STEP_COUNT = 12, 25


class ReviewMachine(RuleBasedStateMachine):
    def __init__(self, lab, workers, reviewers, outcomes):
        super().__init__()
        self.lab, self.workers, self.reviewers, self.outcomes = lab, workers, reviewers, outcomes
        # Caption id -> {(phrases, basis, decision id)}: what somebody approved, and has not undone.
        self.approvals = defaultdict(set)
        self.skipped = {reviewer: [] for reviewer in reviewers}
        self.resources = ExitStack()
        self.resources.enter_context(transaction.atomic())
        self.resources.callback(transaction.set_rollback, True)

    def teardown(self):
        self.resources.close()

    @initialize(seed=st.integers(0, 2**32))
    def write_first_captions(self, seed):
        """Hypothesis orders the rules. Their arguments come from `self.random`, which spreads them evenly."""
        self.random = random.Random(seed)
        random.seed(seed)
        self.lab.imported([(index, self.generate_phrases(), "") for index in (0, 1, 2, 3, 0, 1)])
        self.lab.imported([(2, Phrases("台所", "男性", "皿を洗っている"), "imported")], approved=True)
        for caption in Caption.objects.filter(status="approved"):
            self.approvals[caption.pk].add((caption.phrases, "import", None))
        self.submit()

    def generate_phrases(self):
        person = f"{self.random.randint(2, 99)}人の女性"
        return Phrases(self.random.choice(PLACES), person, "皿を洗っている")

    def choose_reviewer(self):
        return self.random.choice(self.reviewers)

    def choose_caption(self):
        """Prefer the first few, so that decisions accumulate on one caption."""
        captions = self.lab.captions()
        return self.random.choice(self.random.choice([captions[:2], captions]))

    def read_states(self):
        return {each.pk: (each.phrases, each.status, each.basis) for each in self.lab.captions()}

    @rule()
    def submit(self):
        for writer in self.random.sample([*self.workers, self.reviewers[0]], 2):
            if held := writer.claim():
                assert writer.submit(held[0], self.generate_phrases()).status_code == 201
        Caption.objects.update(seconds=30)  # an instant answer is high-risk, and no audit would cover it

    @rule()
    def amend(self):
        worker = self.random.choice(self.workers)
        if caption := worker.member.captions.last():
            data = self.generate_phrases()._asdict() | {"version": caption.version}
            assert worker.api(f"campaigns/default/captions/{caption.pk}/amend", data).status_code in (
                204,
                409,
            )

    @rule()
    def approve_next_card(self):
        reviewer = self.choose_reviewer()
        for card in fetch_cards(reviewer, self.skipped[reviewer])[:1]:
            self.maybe_interrupt()
            self.approve_card(reviewer, card)

    def approve_card(self, reviewer, card):
        reply = card.approve(reviewer)
        assert reply.status_code in (201, 409)
        if reply.status_code == 201:
            for pk, phrases in card.open_phrases.items():
                self.approvals[pk].add((phrases, "read", reply.json()["id"]))

    @rule()
    def skip_next_card(self):
        reviewer = self.choose_reviewer()
        self.skipped[reviewer] += fetch_cards(reviewer, self.skipped[reviewer])[:1]

    @rule()
    def decide_on_one_caption(self):
        caption = self.choose_caption()
        for kind in self.random.choices(["correct", "approve", "reject"], [3, 3, 2], k=2):
            caption.refresh_from_db()
            typed = self.generate_phrases()
            reply = self.choose_reviewer().decide(kind, caption, reason="違う", **typed._asdict())
            assert reply.status_code in (201, 403)
            if reply.status_code == 201 and kind == "approve":
                self.approvals[caption.pk].add((caption.phrases, "read", reply.json()["id"]))
            elif reply.status_code == 201 and kind == "correct" and caption.status == "approved":
                self.approvals[caption.pk].add((typed, "read", reply.json()["id"]))

    @rule()
    def undo(self):
        undoable = Decision.objects.exclude(kind__in=["undo", "amend"]).filter(undone_by=None)
        if not undoable:
            return
        decision = self.random.choice(list(undoable.order_by("-pk")[:4]))
        (reviewer,) = (each for each in self.reviewers if each.member == decision.reviewer)
        status_code = reviewer.undo(decision.pk).status_code
        assert status_code in (201, 409)
        run_jobs()
        if status_code == 201:
            self.outcomes.add(f"undo {decision.kind}")
            for pk, approvals in self.approvals.items():
                self.approvals[pk] = {each for each in approvals if each[2] != decision.pk}

    def maybe_interrupt(self):
        """Let others work between a page and its confirmation."""
        if self.random.random() < 0.3:
            self.random.choice([self.submit, self.amend, self.decide_on_one_caption])()
            return True
        return False

    def confirm_preview(self, page, **fields):
        """Check the count against the effect. Return the decision's id and the changed captions' states."""
        previewed = self.read_states()
        was_interrupted = self.maybe_interrupt()
        before, decision_count = self.read_states(), Decision.objects.count()
        text = page.confirm(**fields).text
        run_jobs()
        changed = {pk: state for pk, state in self.read_states().items() if state != before[pk]}
        assert Decision.objects.count() == decision_count + bool(changed)
        assert all(before[pk] == previewed.get(pk) for pk in changed)
        omitted = re.search(r"(\d+) captions? changed after the preview", text)
        if not was_interrupted:
            assert (len(changed), omitted) == (page.count, None)
        elif changed:
            assert len(changed) + int(omitted[1] if omitted else 0) == page.count
        else:
            assert "othing was changed" in text or "Read the whole sample" in text
        decision_id = Decision.objects.latest("pk").pk if changed else None
        return SimpleNamespace(decision_id=decision_id, changed=changed, previewed=previewed)

    @rule()
    def decide_in_bulk(self):
        verdict, status = self.random.choice(
            [("approve", "pending"), ("approve", "rejected"), ("reject", "pending"), ("reject", "approved")]
        )
        text = self.random.choice(["", "白い", "明るい 台所", "secret-1"])
        page = PreviewPage(
            self.choose_reviewer(), "admin:captions-decide", verdict=verdict, status=status, q=text
        )
        effect = self.confirm_preview(page, reason="違う")
        for pk, (_, new_status, _) in effect.changed.items():
            self.outcomes.add(f"bulk {verdict}")
            assert new_status == {"approve": "approved", "reject": "rejected"}[verdict]
            if verdict == "approve":
                self.approvals[pk].add((effect.previewed[pk][0], "bulk", effect.decision_id))

    @rule()
    def replace(self):
        find, replace = self.random.choice(REPLACEMENTS)
        page = PreviewPage(self.choose_reviewer(), "admin:replace", slot="place", find=find, replace=replace)
        if not page.fields:
            return
        effect = self.confirm_preview(page)
        for pk, (phrases, status, _) in effect.changed.items():
            old_phrases, old_status, _ = effect.previewed[pk]
            self.outcomes.add(f"replace {old_status}")
            assert (phrases.place, status) == (old_phrases.place.replace(find, replace), old_status)
            if status == "approved":
                self.approvals[pk].add((phrases, "bulk", effect.decision_id))

    @rule()
    def audit(self):
        """The second reviewer writes no captions, and so can read any sample."""
        reviewer = self.reviewers[1]
        run_jobs()
        reviewer.post("admin:audit", {"sample_size": 2})
        if not (audit := Audit.objects.filter(closed_at=None).first()):
            return
        sample_ids = set(audit.sample.values_list("pk", flat=True))
        self.maybe_interrupt()
        for card in fetch_all_cards(reviewer, audit=1):
            assert card.selectable_ids <= sample_ids
            self.approve_card(reviewer, card)
        run_jobs()
        page = PreviewPage(reviewer, "admin:audit")
        if "count" not in page.fields:  # the other reviewer holds a sampled clip
            assert fetch_summary(reviewer, audit=1)["held"] > 0
            return
        low_risk_ids = {each.pk for each in self.lab.captions() if each.risk < LOW_RISK}
        effect = self.confirm_preview(page, approve=1, confirm="on")
        assert effect.changed.keys() <= low_risk_ids & set(audit.remainder)
        for pk in effect.changed:
            self.outcomes.add("audit")
            self.approvals[pk].add((effect.previewed[pk][0], "audit", effect.decision_id))
        reviewer.post("admin:audit", {"audit": audit.pk})

    @rule()
    def check_that_every_pending_caption_is_reachable(self):
        """It is on a card that the reviewer is offered, or they skipped a card that showed it."""
        for reviewer, other in (self.reviewers, self.reviewers[::-1]):
            pending = Caption.objects.filter(status="pending").exclude(worker=reviewer.member)
            expected_ids = set(pending.values_list("pk", flat=True))
            assert fetch_summary(reviewer)["waiting"] == len(expected_ids)
            fetch_all_cards(other)  # at the end of the queue, they hold no clip
            skipped = self.skipped[reviewer]
            offered_ids = {pk for card in fetch_all_cards(reviewer, skipped) for pk in card.open_phrases}
            skipped_ids = {pk for card in skipped for pk in card.selectable_ids}
            assert expected_ids - skipped_ids <= offered_ids <= expected_ids

    @invariant()
    def check_that_every_approved_text_was_approved(self):
        for caption in Caption.objects.filter(status="approved"):
            assert (caption.phrases, caption.basis) in {each[:2] for each in self.approvals[caption.pk]}

    @invariant()
    def check_slots_and_records(self):
        self.lab.check_slots()
        for worker in self.workers:
            member = worker.member
            reviewed = [each for each in member.captions.all() if each.basis == "read" or each.corrected]
            faulted = [each for each in reviewed if each.corrected or each.status == "rejected"]
            assert (member.reviewed, member.faulted) == (len(reviewed), len(faulted))


def test_any_order_of_work_and_review_keeps_the_invariants(db, monkeypatch):
    monkeypatch.setattr(bulk_review, "CAPTIONS_PER_SLICE", 3)
    monkeypatch.setattr(audits.random, "SystemRandom", lambda: random.Random(0))
    lab, outcomes = Lab(clips=4, captions_per_clip=4), set()
    workers = [lab.person(f"worker{number}") for number in range(3)]
    reviewers = [lab.person(f"reviewer{number}", "reviewer") for number in range(2)]
    run_state_machine_as_test(
        lambda: ReviewMachine(lab, workers, reviewers, outcomes),
        settings=settings(
            max_examples=EXAMPLE_COUNT,
            stateful_step_count=STEP_COUNT,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    # The run proves nothing about an action that never had an effect.
    assert outcomes >= {
        "audit",
        "bulk approve",
        "bulk reject",
        "replace approved",
        "undo approve",
        "undo correct",
    }
