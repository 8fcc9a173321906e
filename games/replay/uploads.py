"""Records that people bring to watch."""

import json
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import IO

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games import engine
from games.services.refusals import hold_active

from .models import Upload
from .playback import Playback

UPLOADS_KEPT = 10
LARGE_BYTES = 128 * 1024  # reading more is heavy work


# The allocator keeps freed memory for each thread apart, so large files are all read on the same one.
_reader = ThreadPoolExecutor(1, thread_name_prefix="records")


def _game_in(file: IO[bytes]) -> bytes:
    record = engine.read_record(file.read(engine.MAX_RECORD_BYTES + 1))
    for _ in engine.steps(record):
        pass
    return zlib.compress(json.dumps(record.as_json(), separators=(",", ":")).encode())


def keep_upload(user: User, file: IO[bytes], large: bool = False) -> Upload:
    """Store an upload, and drop the person's oldest. Raises ``RecordError`` unless it is a record of legal moves."""
    zipped = _reader.submit(_game_in, file).result() if large else _game_in(file)
    with transaction.atomic():
        hold_active(user)
        # The same game again, as a second tap sends it, is the same upload.
        upload, _new = user.uploads.update_or_create(zipped=zipped, defaults={"created_at": timezone.now()})
        older = user.uploads.order_by("-created_at").values_list("pk", flat=True)[UPLOADS_KEPT:]
        Upload.objects.filter(pk__in=list(older)).delete()
    return upload


def is_large(upload: Upload) -> bool:
    return len(zlib.decompressobj().decompress(upload.zipped, LARGE_BYTES + 1)) > LARGE_BYTES


@lru_cache(4)
def playback_of(upload_id: str) -> Playback:
    """The upload, played through once and kept: it never changes."""
    return Playback(engine.record_from(json.loads(zlib.decompress(Upload.objects.get(pk=upload_id).zipped))))
