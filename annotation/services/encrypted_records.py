"""Short-lived JSON values, each encrypted under a key that the server does not store."""

from base64 import urlsafe_b64encode
from datetime import timedelta
from typing import Any

import orjson
from cryptography.fernet import Fernet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotation.models import EncryptedRecord
from annotation.services.locking import writing

RECORD_LIFETIME = timedelta(hours=24)


def get_key_digest(key: str) -> str:
    return salted_hmac("record digest", key, algorithm="sha256").hexdigest()


def _create_cipher(key: str) -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("record cipher", key, algorithm="sha256").digest()))


def store_record(key: str, value: Any) -> None:
    """Insert or replace the value under `key`."""
    now = timezone.now()
    ciphertext = _create_cipher(key).encrypt(orjson.dumps(value)).decode()
    with writing():
        EncryptedRecord.objects.bulk_create(
            [EncryptedRecord(get_key_digest(key), ciphertext, now + RECORD_LIFETIME)],
            update_conflicts=True,
            unique_fields=["key_digest"],
            update_fields=["ciphertext", "expires_at"],
        )


def load_record(key: str) -> Any:
    """Return the value under `key`, or None if there is none or it has expired."""
    record = EncryptedRecord.objects.filter(pk=get_key_digest(key), expires_at__gt=timezone.now()).first()
    return record and orjson.loads(_create_cipher(key).decrypt(record.ciphertext))


def delete_expired_records() -> None:
    with writing():
        EncryptedRecord.objects.filter(expires_at__lte=timezone.now()).delete()
