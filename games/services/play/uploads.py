"""Records that people bring to watch."""

import json
import zlib

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games import engine
from games.models import Upload
from games.services.refusals import hold_active

UPLOADS_KEPT = 10
LARGE_BYTES = 128 * 1024  # reading more is heavy work


def keep_upload(user: User, data: bytes) -> Upload:
    """Raises ``RecordError`` unless the file is a record with only legal moves."""
    record = engine.read_record(data)
    for _ in engine.steps(record):
        pass
    zipped = zlib.compress(json.dumps(record.as_json(), separators=(",", ":")).encode())
    with transaction.atomic():
        hold_active(user)
        # The same game again, as a second tap sends it, is the same upload.
        upload, _new = user.uploads.update_or_create(zipped=zipped, defaults={"created_at": timezone.now()})
        older = user.uploads.order_by("-created_at").values_list("pk", flat=True)[UPLOADS_KEPT:]
        Upload.objects.filter(pk__in=list(older)).delete()
    return upload


def is_large(upload: Upload) -> bool:
    return len(zlib.decompressobj().decompress(upload.zipped, LARGE_BYTES + 1)) > LARGE_BYTES


def uploaded(upload_id: str) -> engine.Record:
    return engine.read_record(zlib.decompress(Upload.objects.get(pk=upload_id).zipped))
