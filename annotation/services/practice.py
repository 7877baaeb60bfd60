"""Setting practice up, and a worker's rounds."""

import random
from collections import Counter
from statistics import fmean

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotation.models import (
    Assignment,
    Campaign,
    Caption,
    Clip,
    Lane,
    Membership,
    PracticeClip,
    PracticeQuestion,
    PracticeRound,
)
from annotation.services import campaigns, log, slots
from annotation.services.findings import check_typed
from annotation.services.locking import changing
from pipeline import practice
from pipeline.refusal import Refusal
from pipeline.text.template import Phrases

MOST_MODEL_ANSWERS = 5


def practice_clips(campaign: Campaign) -> QuerySet[PracticeClip]:
    return PracticeClip.objects.filter(clip__campaign=campaign)


def candidates(campaign: Campaign) -> QuerySet[Clip]:
    """Clips that can leave the dataset with nobody's work, and that no late caption can arrive for."""
    playable = Clip.objects.filter(campaign=campaign, state=Clip.State.ACTIVE).exclude(sha256="")
    written, given = (model._base_manager.filter(clip=OuterRef("pk")) for model in (Caption, Assignment))
    return playable.filter(~Exists(written), ~Exists(given), split="")


def add_model_answer(manager: Membership, clip: Clip, typed: Phrases) -> None:
    campaign = manager.campaign
    checked = check_typed(campaign, typed)
    checked.refuse_errors()
    with changing(campaign):
        entry = practice_clips(campaign).filter(clip=clip).first() or _set_aside(campaign, clip)
        if checked.phrases not in entry.model_answers:
            if len(entry.answers) >= MOST_MODEL_ANSWERS:
                raise Refusal(_("A clip can have five model answers at most."))
            entry.answers.append(list(checked.phrases))
        entry.save()
        log.record(manager.user, campaign, "practice-changed")


def _set_aside(campaign: Campaign, clip: Clip) -> PracticeClip:
    if not candidates(campaign).filter(pk=clip.pk).exists():
        raise Refusal(_("Only a clip that nobody has worked on can be used for practice."))
    _move(campaign, clip, Clip.State.REMOVED)
    return PracticeClip(clip=clip)


def _move(campaign: Campaign, clip: Clip, state: Clip.State) -> None:
    Clip.objects.filter(pk=clip.pk).update(state=state)
    slots.recount(campaign, [clip.pk], Lane.RETRY)
    campaigns.new_edition(campaign)


def remove_model_answer(manager: Membership, clip: Clip, phrases: Phrases) -> None:
    """With its last answer a clip leaves practice, and rejoins the dataset unless it was ever in a round."""
    campaign = manager.campaign
    with changing(campaign):
        for entry in practice_clips(campaign).filter(clip=clip):
            entry.answers = [list(answer) for answer in entry.model_answers if answer != phrases]
            entry.save()
            if not entry.answers:
                if not entry.questions.exists():
                    _move(campaign, clip, Clip.State.ACTIVE)
                entry.delete()
            log.record(manager.user, campaign, "practice-changed")
        if not practice_clips(campaign).exists():
            campaigns.configure(campaign, manager.user, practice_size=0)


def set_up(manager: Membership, size: int, pass_mark: int | None) -> None:
    campaign = manager.campaign
    with changing(campaign):
        if size > practice_clips(campaign).count():
            raise Refusal(_("A round cannot have more clips than there are practice clips."))
        if size and not campaign.practice_size:  # it must not stop those who are already at work
            campaign.members.filter(Exists(Caption.objects.filter(worker=OuterRef("pk")))).update(
                has_practised=True
            )
        campaigns.configure(campaign, manager.user, practice_size=size, pass_mark=pass_mark)


def next_question(worker: Membership) -> PracticeQuestion | None:
    waiting = PracticeQuestion.objects.filter(round__worker=worker, score=None)
    return waiting.select_related("practice_clip", "round").order_by("pk").first()


def start_round(worker: Membership) -> None:
    """Clips that the worker has seen least come first, so that a second try is not a test of memory."""
    campaign = worker.campaign
    with changing(campaign):
        if campaign.practice_size and not next_question(worker):
            seen = Counter(_answered(worker).values_list("practice_clip", flat=True))
            pool = sorted(practice_clips(campaign), key=lambda each: (seen[each.pk], random.random()))
            new_round = worker.practice_rounds.create()
            for entry in pool[: campaign.practice_size]:
                new_round.questions.create(practice_clip=entry)


def answer(worker: Membership, question: PracticeQuestion, typed: Phrases) -> None:
    """The first answer stands: the model answers are shown after it."""
    checked = check_typed(worker.campaign, typed)
    checked.refuse_errors()
    phrases, models = checked.phrases, question.practice_clip.model_answers
    with changing(worker.campaign):
        question.refresh_from_db(fields=["score"])
        if question.score is not None:
            return
        earlier = _answered(worker).filter(practice_clip=question.practice_clip).order_by("pk").first()
        if earlier and practice.is_copy(phrases, models) and not practice.is_copy(earlier.phrases, models):
            raise Refusal(_("That is the model answer that you were shown. Please use your own words."))
        question.place, question.person, question.action = phrases
        question.score = practice.score(phrases, models)
        question.save()
        _mark(worker, question.round)


def _answered(worker: Membership) -> QuerySet[PracticeQuestion]:
    return PracticeQuestion.objects.filter(round__worker=worker).exclude(score=None)


def _mark(worker: Membership, marked: PracticeRound) -> None:
    if not marked.questions.filter(score=None).exists():
        marked.score = round(fmean(each.score or 0 for each in marked.questions.all()))
        marked.passed = marked.score >= (worker.campaign.pass_mark or 0)
        marked.save()
        if marked.passed:
            Membership.objects.filter(pk=worker.pk).update(has_practised=True)
