"""Practice has tables of its own, so that no release, statistic or statement can count it."""

from django.db import models

from annotation.models.campaigns import Membership
from annotation.models.clips import Clip
from pipeline.text.template import Phrases


class PracticeClip(models.Model):
    """Its clip is removed from the dataset, so nobody is paid for a clip whose answers they have seen."""

    clip = models.OneToOneField(Clip, models.PROTECT, primary_key=True, related_name="practice")
    answers = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"practice on {self.clip}"

    @property
    def model_answers(self) -> list[Phrases]:
        return [Phrases(*answer) for answer in self.answers]


class PracticeRound(models.Model):
    worker = models.ForeignKey(Membership, models.PROTECT, related_name="practice_rounds")
    started_at = models.DateTimeField(auto_now_add=True)
    # From 0 to 100, once every question is answered.
    score = models.PositiveSmallIntegerField(null=True)
    passed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"practice of {self.worker}"


class PracticeQuestion(models.Model):
    round = models.ForeignKey(PracticeRound, models.CASCADE, related_name="questions")
    practice_clip = models.ForeignKey(PracticeClip, models.CASCADE, related_name="questions")
    place = models.TextField(blank=True)
    person = models.TextField(blank=True)
    action = models.TextField(blank=True)
    score = models.PositiveSmallIntegerField(null=True)

    def __str__(self) -> str:
        return self.phrases.sentence

    @property
    def phrases(self) -> Phrases:
        return Phrases(self.place, self.person, self.action)
