"""Each bot has a name and a face of its own."""

import pytest

from games.models import Seat
from games.services.play import records
from games.services.play.lock import locked
from games.services.seating import opening, waiting_room
from games.snapshot import Snapshot
from tests.support.play import change, look
from tests.support.scenes import DAY, dealt

pytestmark = pytest.mark.usefixtures("clock")


def bots(game):
    return {player.seat_id: (player.name, *player.avatar) for player in Snapshot.load(game.pk).players if player.bot}


def all_differ(game):
    return [len(set(column)) for column in zip(*bots(game).values(), strict=True)] == [len(bots(game))] * 3


def test_they_keep_them_from_the_waiting_room_to_the_record(ana):
    game = opening.open_table(ana, 10, DAY, bots=("casual", "strong") * 4)
    waiting = bots(game)
    with locked(game.pk) as table:
        waiting_room.add_bot(table, ana, "random")
    game.refresh_from_db()
    assert (game.status, len(bots(game)), all_differ(game)) == ("playing", 9, True)
    assert waiting.items() < bots(game).items()
    assert set(records.export(game)["players"]) == {"Ana", *(name for name, *_ in bots(game).values())}
    levels = {player.name: player.level for player in Snapshot.load(game.pk).players}
    assert [levels[name] for name in ("Ana", "Bipbot", "Zigbot")] == ["", "Casual bot", "Strong bot"]


def test_those_of_an_earlier_game_get_them_by_their_seats(ana):
    game = dealt(ana, bots=["casual"] * 9)
    Seat.objects.exclude(bot="").update(name="")
    assert all_differ(game)
    page = look(ana, game)
    for name, _tint, face in bots(game).values():
        assert name.endswith("bot")
        assert page.select(f"#avatar-{face}")
        assert page.select(f".seat [href='#avatar-{face}']")


def test_a_new_bot_takes_no_name_that_is_here(ana):
    change(ana, shown_name="bipbot")
    game = opening.open_table(ana, 5, DAY, bots=("casual",))
    Seat.objects.exclude(bot="").update(name="")
    with locked(game.pk) as table:
        waiting_room.add_bot(table, ana, "casual")
    assert [name for name, *_ in bots(game).values()] == ["Zigbot", "Lumibot"]
