from django.db import models


class EncryptedRecord(models.Model):
    """A stored response or page result. Only the client holds the key, so backups cannot reveal it."""

    key_digest = models.CharField(primary_key=True, max_length=64)
    ciphertext = models.TextField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key_digest
