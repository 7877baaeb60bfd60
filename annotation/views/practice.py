"""A worker's practice round: a question, its feedback, and in the end a mark."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from annotation.language import current_language
from annotation.models import Membership, PracticeQuestion, Role
from annotation.services import gate, practice
from annotation.services.findings import PhraseErrors, check_typed
from annotation.views.pages import campaign_page, show
from annotation.views.shown import marked_phrases
from pipeline.practice import closeness
from pipeline.refusal import Refusal
from pipeline.text.template import SLOTS, Phrases


@contextmanager
def posted_phrases(request: HttpRequest) -> Iterator[Phrases]:
    """The page's script shows errors beside their fields first, so here a plain refusal is enough."""
    try:
        yield Phrases(*(request.POST.get(slot, "") for slot in SLOTS))
    except PhraseErrors as errors:
        messages = (each.message.in_language(current_language()) for each in errors.checked.findings)
        raise Refusal(" ".join(messages)) from None


@campaign_page(Role.WORKER, "GET", "POST")
def practice_round(request: HttpRequest, worker: Membership) -> HttpResponse:
    slug = worker.campaign.slug
    if gate.obstacle(worker) == "consent" or not worker.campaign.practice_size:
        return redirect("work", slug)
    if request.method == "POST":
        practice.start_round(worker)
    if waiting := practice.next_question(worker):
        return redirect("practice-question", slug, waiting.pk)
    latest = worker.practice_rounds.exclude(score=None).order_by("pk").last()
    return show(request, worker, "practice/round.html", latest=latest, is_required=gate.obstacle(worker))


@campaign_page(Role.WORKER, "GET", "POST")
def question(request: HttpRequest, worker: Membership, question_id: int) -> HttpResponse:
    asked = get_object_or_404(PracticeQuestion, round__worker=worker, pk=question_id)
    if request.method == "POST":
        with posted_phrases(request) as typed:
            practice.answer(worker, asked, typed)
        return redirect(request.path)
    ids = list(asked.round.questions.order_by("pk").values_list("pk", flat=True))
    context = {"question": asked, "number": ids.index(asked.pk) + 1, "size": len(ids)}
    if asked.score is None:
        return show(request, worker, "practice/question.html", 200, **context)

    phrases, models = asked.phrases, asked.practice_clip.model_answers
    own = marked_phrases(phrases, phrases, check_typed(worker.campaign, phrases).findings)
    theirs = [list(dict.fromkeys(slot)) for slot in zip(*models, strict=True)]
    rows = list(zip(own, closeness(phrases, models).values(), theirs, strict=True))
    return show(request, worker, "practice/feedback.html", 200, rows=rows, **context)
