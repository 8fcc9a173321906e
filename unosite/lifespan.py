"""What a server does beside answering: the sweeps when there is no Celery, and a sign of life when there is."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from channels.db import DatabaseSyncToAsync
from django.conf import settings

from games.services import deadlines, downtime, live, mailer

from .handler import Receive, Send

logger = logging.getLogger(__name__)


async def _repeat(job: Callable[[], object], seconds: float) -> None:
    # A thread for each job: a slow mail server must not hold up an auto-pass.
    run = DatabaseSyncToAsync(job, thread_sensitive=False, executor=ThreadPoolExecutor(1, job.__name__))
    while True:
        try:
            await run()
        except Exception:
            logger.exception("%s failed", job.__name__)
            await asyncio.sleep(1)
        await asyncio.sleep(seconds)


async def lifespan(scope: dict[str, Any], receive: Receive, send: Send) -> None:
    await receive()
    live.use_loop(asyncio.get_running_loop())
    if settings.REDIS_URL:
        jobs = [_repeat(downtime.note_server_alive, downtime.PULSE.total_seconds())]
    else:
        jobs = [_repeat(deadlines.sweep, deadlines.SWEEP_SECONDS)]
        jobs += [_repeat(mailer.sweep, mailer.SWEEP_SECONDS) for _ in range(mailer.LANES)]
    tasks = [asyncio.create_task(job) for job in jobs]
    await send({"type": "lifespan.startup.complete"})
    await receive()
    for task in tasks:
        task.cancel()
    await send({"type": "lifespan.shutdown.complete"})
