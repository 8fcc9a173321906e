"""The Celery application. Beat only rings the bell: what is due is always read from the database."""

import os

import django
from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "unosite.settings")
django.setup()

from django.conf import settings

from games import tasks
from games.services import deadlines, mailer

from .environment import refuse

if not settings.REDIS_URL:
    refuse("Celery needs REDIS_URL as its broker. Without Redis, `unosite serve` does this work by itself.")

app = Celery("unosite", broker=settings.REDIS_URL)
app.conf.update(
    # A sweep that had to wait is worthless, because a newer one is right behind it.
    beat_schedule={
        task.name: {"task": task.name, "schedule": seconds, "options": {"expires": 10}}
        for task, seconds in ((tasks.sweep_games, deadlines.SWEEP_SECONDS), (tasks.sweep_mail, mailer.SWEEP_SECONDS))
    },
    beat_scheduler="celery.beat:Scheduler",  # keeps no file, so any number of beats may run
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 5},
    task_default_queue="unosite",
    task_ignore_result=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # Threads share one database pool, and one is always free beside the mail lanes and the game sweep.
    worker_pool="threads",
    worker_concurrency=mailer.LANES + 2,
)
