"""Whatever a seat receives is the same however the cards it cannot see are arranged."""

import random
import re

import pytest
from django.db import transaction
from django.test import Client

from accounts.models import User
from games.display import table, watchers
from games.models import Game
from games.notify import turn_links
from games.notify.models import Notice
from games.notify.transports import by_push
from games.notify.wording import brief, in_mail
from games.services.seating import opening
from games.snapshot import Snapshot
from tests.support.api import Program
from tests.support.play import change
from tests.support.scenes import arranged, dealt, guest, make, person, play_out, rules

pytestmark = pytest.mark.usefixtures("clock")
RUI_FIRST = {"turn": 1, "direction": 1}  # whatever the opening card did


def received(client, user, game):
    """Every page, push, mail and file about this game. ``user`` is None for a spectator."""
    url = game.get_absolute_url()
    paths = [url, f"{url}?plan", f"{url}log/", f"{url}replay/", f"{url}record.json", "/lobby/", "/players/Rui/"]
    got = {"update": table.render(Snapshot.loads(Snapshot.load(game.pk).dumps()), user, csrf_token="")}
    if user is None:
        snapshot = Snapshot.load(game.pk)
        got["shared drawing"] = watchers.render(snapshot.dumps(), watchers.Watcher("en", "UTC"), "", 0).html
    else:
        paths += ["/games/", "/settings/export/"]
        link = turn_links.link(game.seats.get(user=user).pk, Snapshot.load(game.pk).turn_number, user)
        got["turn link"] = Client().get(link).text
        for kind in (Notice.Kind.TURN, Notice.Kind.PASSED, Notice.Kind.DIGEST):
            got[kind] = str(in_mail.write(user, [Notice(kind=kind, game=game, user=user)]))
        if game.on_turn == user:
            got["notification"] = str(brief.write(user, Notice(kind="turn", game=game, turn_number=game.turn_number)))
    got |= {path: client.get(path).text for path in paths}
    with transaction.atomic():
        program = Program(User.objects.get(pk=user.pk) if user else User.objects.create(username="Watcher"))
        for path in ("games", "events", *(f"games/{game.pk}{end}" for end in ("", "/moves", "/record"))):
            got[f"API {path.replace(game.pk, '')}"] = program.get(path).text
        transaction.set_rollback(True)
    return {name: re.sub(r'("(?:csrfmiddlewaretoken|once)" value=)"\w+"', r"\1", text) for name, text in got.items()}


def rearrange(game, seat, chance, partner=None):
    """Other hands but this partner's, the pile and the seed."""
    state = game.state()
    others = [number for number in range(len(state.hands)) if number not in (seat, partner)]
    cards = [*state.draw, *(card for number in others for card in state.hands[number])]
    chance.shuffle(cards)
    hands = [tuple(cards.pop() for _ in hand) if n in others else hand for n, hand in enumerate(state.hands)]
    state = state.but(hands=tuple(hands), draw=tuple(cards))
    if state.drawn and state.turn != seat:
        state = state.but(drawn=hands[state.turn][-1])
    if state.wild_four and state.wild_four.seat != seat:
        state = state.but(wild_four=state.wild_four._replace(hand=hands[state.wild_four.seat]))
    Game.objects.filter(pk=game.pk).update(position=state.as_json(), seed=chance.randbytes(32).hex())


@pytest.fixture(autouse=True)
def _no_limit_on_exports(settings):
    settings.ACCOUNT_RATE_LIMITS = False


@pytest.fixture(autouse=True)
def _one_push_key(db):
    by_push.site_key()  # before anything is undone


@pytest.mark.parametrize("chosen", [rules(), rules("official", seven_zero=True)], ids=["house", "official"])
def test_rearranging_hidden_cards_changes_nothing(as_user, ana, rui, bia, chosen):
    chance, game = random.Random(7), dealt(ana, rui, bia, rules=chosen, public=True)
    clients = {user: as_user(user) for user in (ana, rui, bia)} | {None: Client()}
    for client in clients.values():
        client.get("/rules/")  # everyone is online throughout
    for moves in (0, 9):
        play_out(game, moves)
        for user in (game.on_turn, bia if game.on_turn != bia else ana, None):
            before = received(clients[user], user, game)
            with transaction.atomic():
                rearrange(game, user and game.seats.get(user=user).number, chance)
                assert Game.objects.get().position["hands"] != game.position["hands"]
                assert received(clients[user], user, game) == before
                transaction.set_rollback(True)


@pytest.fixture
def four(ana, rui, bia):
    """Ana is on turn, in seat 1, and Bia is her partner."""
    return rui, ana, person("Leo"), bia


@pytest.mark.parametrize(
    ("teams", "reader", "sees"),
    [("hidden", "on turn", None), ("open", "on turn", 3), ("open", "resigned", None), ("open", "watcher", None)],
)
def test_teams_show_no_hand_but_an_open_partners(as_user, four, ana, teams, reader, sees):
    game = dealt(*four, rules=rules(teams=teams), public=True)
    arranged(game, "red-1 red-2", "red-3 wild", "blue-1 blue-2", "blue-skip wild4", turn=1)
    user, client = (None, Client()) if reader == "watcher" else (ana, as_user(ana))
    client.get("/rules/")
    if reader == "resigned":
        make(game, ana, "resign")

    def seen():
        for other in four:  # whatever is kept of their drawings must not reach the reader
            table.render(Snapshot.load(game.pk), other, csrf_token="")
        return received(client, user, game)

    before = seen()
    rearrange(game, user and 1, random.Random(7), partner=sees)
    assert seen() == before


def test_an_open_partners_hand_goes_only_where_ones_own_does(as_user, four, ana):
    game, client = dealt(*four, rules=rules(teams="open"), public=True), as_user(ana)

    def changed():
        one, other = (
            told(client, ana, game, lambda c=card: arranged(game, "red-1", "red-3 wild", "blue-1", c, turn=1))
            for card in ("blue-8", "blue-9")
        )
        return {name for name in one if one[name] != other[name]}

    url = game.get_absolute_url()
    at_the_table = {"update", "API games/", url, f"{url}?plan"}
    assert changed() - at_the_table - {"turn link"} == {"turn", "digest"}
    change(ana, mail_hand=False)
    assert changed() - at_the_table == set()


def told(client, user, game, story):
    """What is received after ``story``, which is then undone."""
    with transaction.atomic():
        story()
        got = received(client, user, game)
        transaction.set_rollback(True)
    game.refresh_from_db()
    return got


def test_the_comparison_sees_a_change_in_ones_own_hand_everywhere_it_is_shown(as_user, ana, rui):
    game, client = dealt(rui, ana), as_user(ana)
    one, other = (told(client, ana, game, lambda c=card: arranged(game, "wild", c)) for card in ("red-1", "red-2"))
    changed = {name for name in one if one[name] != other[name]}
    url = game.get_absolute_url()
    assert changed == {"update", "API games/", "turn link", "turn", "digest", url, f"{url}?plan", "/settings/export/"}


@pytest.mark.parametrize("watching", [False, True], ids=["opponent", "spectator"])
def test_what_others_drew_or_bluffed_with_changes_nothing(as_user, ana, rui, bia, watching):
    game, user = dealt(ana, rui, bia, rules=rules("official"), public=True), None if watching else ana
    client = Client() if watching else as_user(ana)

    def story(held, pile):
        arranged(game, "blue-1 blue-2", f"wild4 {held} {held}", f"{held} {held}", draw=f"{pile} " * 20, **RUI_FIRST)
        make(game, rui, "play", "wild4", color="blue")
        make(game, bia, "challenge")  # shows Rui's hand to Bia alone, and she draws six

    one = told(client, user, game, lambda: story("green-7", "yellow-3"))
    assert told(client, user, game, lambda: story("yellow-8", "green-4")) == one


def test_the_victim_of_a_wild_four_cannot_tell_a_bluff(as_user, ana, rui):
    game, client = dealt(ana, rui, rules=rules("official")), as_user(ana)

    def story(held):
        make(arranged(game, "blue-1 blue-2", f"wild4 {held} {held}", **RUI_FIRST), rui, "play", "wild4", color="blue")

    assert told(client, ana, game, lambda: story("red-7")) == told(client, ana, game, lambda: story("green-7"))


@pytest.mark.parametrize("watching", [False, True], ids=["opponent", "spectator"])
def test_a_standing_order_looks_like_a_move_by_hand_until_the_end(as_user, ana, rui, watching):
    game, user = dealt(rui, ana, public=True), None if watching else ana
    client = Client() if watching else as_user(ana)

    def story(by_order):
        User.objects.filter(pk=rui.pk).update(draw_order="always" if by_order else "never")
        make(arranged(game, "blue-7 blue-8", "red-1 red-2 red-3"), ana, "play", "red-1")
        if not by_order:
            make(game, rui, "draw")
        assert game.log.last().by == ("order" if by_order else "player")

    by_order, by_hand = (told(client, user, game, lambda how=how: story(how)) for how in (True, False))
    # A link lasts through the orders that its owner's move sets off, as the reply to that move has shown them anyway.
    assert {name for name in by_order if by_order[name] != by_hand[name]} == (set() if watching else {"turn link"})
    story(True)
    make(game, rui, "resign")
    assert client.get(f"/games/{game.pk}/record.json").json()["moves"][1]["by"] == "order"


@pytest.mark.parametrize("watching", [False, True], ids=["opponent", "spectator"])
def test_a_plan_shows_to_nobody_else_nor_does_a_move_that_it_made(as_user, ana, rui, watching):
    game, user = dealt(rui, ana, public=True), None if watching else ana
    client, planner = Client() if watching else as_user(ana), as_user(rui)
    planner.get("/rules/")  # online throughout

    def story(plan, moves):
        arranged(game, "red-7 red-8 red-9 wild", "red-1 red-2 red-3")
        assert planner.post(f"/games/{game.pk}/plan/", {"plan": plan}).status_code == 302
        for mover, card in moves:
            make(game, mover, "play", card)

    def seen(reader, who, plan, *moves):
        return told(reader, who, game, lambda: story(plan, moves))

    assert seen(client, user, ["wild:blue", "red-7"]) == seen(client, user, [])
    assert seen(planner, rui, ["wild:blue", "red-7"]) != seen(planner, rui, [])
    planned = seen(client, user, ["red-7", "wild:blue"], (ana, "red-1"))
    assert planned == seen(client, user, [], (ana, "red-1"), (rui, "red-7"))


def test_a_link_that_lasts_through_a_planned_move_does_not_mark_it(as_user, ana, rui):
    game = arranged(dealt(rui, ana), "red-7 red-8 red-9 wild", "red-1 red-2 red-3")
    link = turn_links.link(game.seats.get(user=ana).pk, game.turn_number, ana)
    planner = as_user(rui)
    planner.post(f"/games/{game.pk}/plan/", {"plan": "red-7"})
    make(game, ana, "play", "red-1")
    page = Client().get(link).text
    assert ("Rui played red 7" in page, "(planned)" in page) == (True, False)
    assert "(planned)" in planner.get(game.get_absolute_url()).text


def test_no_list_or_invitation_is_handed_a_game_with_its_seed(as_user, ana, rui, bia):
    game = dealt(ana, rui, public=True, seed="5ec2e7")
    opening.open_table(rui, 3, 3600, public=True, invitees=(ana,))
    pages = [(ana, "/games/"), (bia, "/lobby/"), (bia, "/players/Ana/"), (bia, f"/join/{game.token}/")]
    for user, path in pages:
        drawn = [layer.flatten().get("game") for layer in as_user(user).get(path).context]
        assert {type(row).__name__ for row in drawn if row} == {"GameRow"}, path
        assert game.seed not in repr(drawn)


def test_a_guest_and_their_host_learn_nothing_of_each_others_cards(as_user, ana):
    child = guest("Zé")
    chance, game = random.Random(7), dealt(ana, child)
    clients = {user: as_user(user) for user in (ana, child)}
    for client in clients.values():
        client.get("/rules/")

    def seen(user):
        own = {path: clients[user].get(path).text for path in ("/me/", "/guests/")}
        previews = {"link": Client().get(f"/join/{game.token}/").text, "back": Client().get(f"/me/{key}/").text}
        more = {name: re.sub(r'value="\w+"', "", text) for name, text in (own | previews).items()}
        return received(clients[user], user, game) | more

    key = child.guest_key
    for user in clients:
        before = seen(user)
        assert (key in str(before | {"back": ""})) is (user == child)
        rearrange(game, game.seats.get(user=user).number, chance)
        game.refresh_from_db()
        assert seen(user) == before
