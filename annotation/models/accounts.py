from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # False for an account that signed itself up, or whose link went through a manager's hands.
    is_vetted = models.BooleanField(default=True)
    # Made by a crowd link. It has no password, and lives in one browser.
    is_guest = models.BooleanField(default=False)

    @property
    def is_owner(self) -> bool:
        return self.is_superuser


class Credential(models.Model):
    """A secret that stands for a user. Only its digest is kept, so a copy of the database opens nothing."""

    class Kind(models.TextChoices):
        LINK = "link"
        TOKEN = "token"

    user = models.ForeignKey(User, models.CASCADE, related_name="credentials")
    kind = models.CharField(max_length=8, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    # The manager who asked for it. Nobody, where that was the owner or a command.
    issuer = models.ForeignKey(User, models.CASCADE, null=True, related_name="issued")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.kind} of {self.user}"
