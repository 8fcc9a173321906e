"""Fixed SQL reads and writes what the ORM does, and a move makes no more queries than it must."""

import re
from contextlib import nullcontext, suppress
from copy import copy
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts import fixed_sql
from accounts.fixed_sql import held_writes
from accounts.mail import letters
from accounts.models import Block, Sharer
from games.api.models import Event
from games.models import Game, LoggedMove
from games.people.models import Report
from games.replay.models import Upload
from games.services.sweep import due_games
from tests.support.play import NIGHT, change, duel, post, stored
from tests.support.routes import World
from tests.support.scenes import make
from tests.support.visits import won

# allauth's table of stored confirmation links stays empty: the site's links are signed instead.
MODELS = [model for model in apps.get_models() if model._meta.label != "account.EmailConfirmation"]


@pytest.fixture
def filled(clock, as_user):
    """A row of every model, with as few empty fields as a real site has."""
    world = World()
    change(world.owner, **NIGHT, away_until=clock.now, stand_in_after=0, other_orders=["answer"], last_table={"é": 1})
    make(world.running, world.owner, "draw"), won(world.owner, world.opponent, rated=True)
    post(world.opponent, world.waiting, "leave")
    Report.objects.create(message=world.message, reporter=world.owner)
    world.club.claims.create(guest=world.child, name="Zé", claimant=world.stranger, answered_by=world.owner)
    world.running.seat_requests.create(user=world.stranger, name="Zé", asker="secret")
    Block.objects.create(user=world.owner, blocked=world.stranger)
    Sharer.objects.create(user=world.child, browser="key", proof="proof")
    letters.reset_password(world.owner, world.owner.email, "link")
    LogEntry.objects.log_actions(world.owner.pk, [Group.objects.create(name="helpers")], 1)
    due_games.sweep()


def values(row):
    return {field.attname: (type(value := getattr(row, field.attname)), value) for field in row._meta.concrete_fields}


def test_every_row_of_every_model_is_read_as_the_orm_reads_it(filled):
    for model in MODELS:
        rows = list(model._base_manager.all())
        assert rows, f"the scene needs a {model._meta.label}"
        assert [values(fixed_sql.find(model, row.pk, lock=True)) for row in rows] == list(map(values, rows))
    for game in Game.objects.all():
        for fixed, seat in zip(game.seats_with_people(), game.seats.select_related("user"), strict=True):
            assert (values(fixed), values(fixed.user)) == (values(seat), values(seat.user))


@pytest.mark.parametrize("held", [False, True])
def test_every_model_is_written_as_the_orm_writes_it(filled, held):
    within = held_writes.atomic if held else nullcontext
    for model in [model for model in MODELS if not (held and model is Upload)]:  # which has a binary field
        row, stored = model._base_manager.first(), model._base_manager
        with within():
            fixed_sql.update(row, [field.attname for field in model._meta.concrete_fields if not field.primary_key])
        assert values(stored.get(pk=row.pk)) == values(row)
        if model._meta.auto_field:
            with connection.cursor() as cursor:  # the ORM would take what refers to it along
                cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE id = %s", [row.pk])
            with within():
                fixed_sql.insert(row)
            stored.filter(pk=stored.order_by("pk").last().pk).update(id=row.pk)
            assert values(stored.get(pk=row.pk)) == values(row)


def test_an_update_writes_only_the_fields_named_and_an_insert_can_give_way(ana, rui):
    game = make(duel(ana, rui), rui, "draw")
    changed = copy(game)
    changed.revision, changed.seed = 99, "other"
    fixed_sql.update(changed, ["revision"])
    fixed_sql.insert(game.log.get(), unless_present=True)
    assert (Game.objects.values_list("revision", "seed").get(), LoggedMove.objects.count()) == ((99, game.seed), 1)
    assert fixed_sql.find(Game, "none") is None


def tables_asked(queries):
    table = r"(?:FROM|INTO|UPDATE) (?!rows\d|jsonb_populate_recordset)(\w+)"  # not what carries held rows
    return [re.findall(table, query["sql"]) for query in queries if "SAVEPOINT" not in query["sql"]]


def test_a_move_makes_ten_queries_in_six_round_trips(clock, as_user, ana, rui):
    client, game = as_user(rui), duel(ana, rui)
    client.get(game.get_absolute_url())
    with CaptureQueriesContext(connection) as queries:
        assert client.post(f"/games/{game.pk}/move/", {"version": 0, "action": "draw"}).status_code == 302
    trips = [
        ["django_session"],
        ["accounts_user"],
        ["games_game"],
        ["games_seat"],
        ["games_loggedmove", "games_seat", "games_destination"],
        ["games_notice", "games_game", "games_loggedmove"],  # the last is the recap
    ]
    one_each = [[table] for trip in trips for table in trip]
    held = [*trips[:-1], ["games_game", "games_notice", "games_loggedmove"]]  # a statement's writes go by name
    assert tables_asked(queries) == (one_each if connection.vendor == "sqlite" else held)


class TestHeldWrites:
    """Only PostgreSQL holds writes back. On either database, nobody may be able to tell."""

    @pytest.fixture
    def game(self, ana, rui):
        return duel(ana, rui)

    def write(self, game, revision):
        game.revision = revision
        fixed_sql.update(game, ["revision"])

    def test_every_kind_of_query_sees_them(self, game):
        with held_writes.atomic():
            self.write(game, 101)
            assert fixed_sql.find(Game, game.pk).revision == 101
            self.write(game, 102)
            assert stored(game).revision == 102
            self.write(game, 103)
            assert Game.objects.filter(revision=103).update(title="Seen") == 1

    def test_they_keep_their_order_and_the_last_is_sent_too(self, game, ana):
        with held_writes.atomic():
            for number in range(3):
                self.write(game, number)
                fixed_sql.insert(Event(user=ana, game=game, type="chat", version=number))
        assert stored(game).revision == 2
        assert list(Event.objects.order_by("pk").values_list("version", flat=True)) == [0, 1, 2]

    @pytest.mark.parametrize("left", [timedelta(days=6, microseconds=1), timedelta(microseconds=-1), None])
    def test_odd_values_arrive_as_they_are(self, game, left):
        odd = {"time_left": left, "title": "{0} %s \"\\ ' é 🃏", "last_round": None, "called": [None, "null", 1.5]}
        vars(game).update(odd)
        with held_writes.atomic():
            fixed_sql.update(game, list(odd))
        assert Game.objects.filter(last_round__isnull=True).values(*odd).get() == odd

    @pytest.mark.parametrize("inner", [transaction.atomic, held_writes.atomic])
    def test_a_failure_undoes_its_own_and_no_others(self, game, ana, inner):
        with held_writes.atomic():
            self.write(game, 101)
            with suppress(LookupError), inner():
                fixed_sql.insert(Event(user=ana, game=game, type="chat", version=0))
                raise LookupError
        with suppress(LookupError), held_writes.atomic():
            self.write(game, 102)
            raise LookupError
        assert (stored(game).revision, Event.objects.count(), held_writes.of(connection)) == (101, 0, None)
