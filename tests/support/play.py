"""Playing through the test client, and reading what comes back by page and by mail."""

import re
from datetime import UTC, datetime, time

from bs4 import BeautifulSoup
from django.core import mail
from django.test import Client

from accounts.models import User
from games.models import Game

from .scenes import arranged, dealt

HOUR = 3600
# Neither hand has a card for the pile's yellows and greens, so a draw on a red 5 ends the turn.
HANDS = ("red-1 red-2 blue-3 blue-4", "red-7 red-8 blue-9 blue-0")
NIGHT = {"sleep_start": time(23), "sleep_end": time(7)}


def january(day, hour, minute=0):
    """The clock fixture starts on the 4th, at noon."""
    return datetime(2027, 1, day, hour, minute, tzinfo=UTC)


def change(user, **fields):
    User.objects.filter(pk=user.pk).update(**fields)
    user.refresh_from_db()


def duel(first, second, **table):
    """A known position with the second person on turn."""
    return arranged(dealt(first, second, **table), *HANDS)


def stored(game):
    return Game.objects.get(pk=game.pk)


def log(game):
    return [(entry.move["seat"], entry.move["action"], entry.by) for entry in game.log.all()]


def hand_of(game, seat):
    return sorted(stored(game).state().hands[seat])


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def post(user, game, route, **fields):
    response = browser(user).post(f"/games/{game.pk}/{route}/", fields)
    game.refresh_from_db()
    return response


def send(user, game, action, card="", **fields):
    """A move through the public route, on the table as it stands."""
    return post(user, game, "move", **{"version": stored(game).version, "action": action, "card": card, **fields})


def save_settings(user, section, **fields):
    response = browser(user).post(f"/settings/{section}/", fields)
    user.refresh_from_db()
    return response


def soup(response):
    return BeautifulSoup(response.content, "html.parser")


def look(user, game):
    return soup(browser(user).get(f"/games/{game.pk}/"))


def words(page, selector):
    return " ".join(page.select_one(selector).get_text(" ").split())


def reason(response):
    return words(soup(response), "#alerts")


def collect():
    """The mail sent since the last call."""
    messages = mail.outbox[:]
    mail.outbox.clear()
    return messages


def heading(message):
    return message.to[0].split("@")[0], subject_of(message)


def subject_of(message):
    """What kind of mail it is: its subject up to the details, which `test_subjects.py` checks."""
    game, _, subject = message.subject.partition(": ")
    assert game == "UNO"
    return subject.partition(" · ")[0]


def mailed():
    """Who was sent what since the last call."""
    return sorted(map(heading, collect()))


def html_of(message):
    [(html, kind)] = message.alternatives
    assert kind == "text/html"
    return BeautifulSoup(html, "html.parser")


def turn_path(message):
    return re.search(r"http://uno\.test(/turn/\S+)", message.body)[1]


def subjects(clock, user, **span):
    clock.run(**span)
    return [message.subject for message in collect() if message.to == [user.email]]
