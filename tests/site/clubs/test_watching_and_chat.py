"""What members see of each other's games, and what they say."""

import pytest

from games.people.models import Message, Report
from tests.support.clubs import ask, do, join, number_of, see
from tests.support.play import browser, look, post
from tests.support.scenes import arranged, club_deal, club_of, guest, person, win
from tests.support.visits import boss, texts

pytestmark = pytest.mark.usefixtures("clock")


def heard(user, club, **query):
    return texts(ask(user, club, **query), "#messages .said")


def is_marked(user):
    return bool(texts(browser(user).get("/games/"), "#clubs .unread"))


def test_a_member_watches_with_no_hand_or_chat_and_replays_until_they_leave(ana, rui, bia):
    club = club_of(ana, rui)
    [game] = club_deal(club)
    join(bia, club), post(ana, game, "chat", text="between us")
    assert see(bia, club).select_one("#running a")["href"] == game.get_absolute_url()
    seen = {
        str(look(bia, arranged(game, *hands)).select_one("#board"))
        for hands in (("wild red-1",) * 2, ("blue-2 blue-3",) * 2)
    }
    assert (len(seen), look(bia, game).select("#hand, #chat")) == (1, [])
    assert post(bia, game, "move", version=0, action="draw").status_code == 422
    other = club_of(ana, rui, bia)
    do(bia, other, "out")
    over = win(club_deal(other)[0], ana)
    paths = [see(bia, other).select_one("#replays a")["href"], f"/games/{over.pk}/record.json", f"/games/{game.pk}/"]
    assert [browser(bia).get(path).status_code for path in paths] == [200] * 3
    do(bia, club, "leave"), do(bia, other, "leave")
    for outsider in (bia, person("Stranger")):
        assert [browser(outsider).get(path).status_code for path in paths] == [404] * 3


def test_the_chat_outlasts_games_is_paged_and_stays_text(ana, rui, bia):
    club = club_of(ana, rui)
    do(ana, club, "chat", text="<b>first</b>")
    win(club_deal(club)[0], ana)
    Message.objects.bulk_create(Message(club=club, user=rui, text=str(number)) for number in range(30))
    join(bia, club)
    assert (len(heard(bia, club)), heard(bia, club, chat=2)) == (30, ["<b>first</b>"])
    assert heard(ana, club_of(ana)) == []


def test_a_refused_message_keeps_its_words(ana):
    response = do(ana, club_of(ana), "chat", text="x" * 501)
    assert (response.status_code, "x" * 501 in response.text, Message.objects.count()) == (422, True, 0)


def test_the_limit_on_messages_counts_clubs_and_tables_together(ana, rui, settings):
    settings.UNO_RATE_LIMITS = True
    club = club_of(ana, rui)
    [game] = club_deal(club)
    Message.objects.bulk_create(Message(game=game, user=ana, text="hi") for _ in range(19))
    assert [do(ana, club, "chat", text="hi").status_code for _ in range(2)] == [302, 429]


def test_my_games_marks_unread_chat_until_it_is_seen(ana, rui, bia):
    club = club_of(ana, rui, bia)
    do(ana, club, "chat", text="hello")
    assert [is_marked(user) for user in (ana, rui, bia)] == [False, True, True]
    assert see(rui, club).select_one("#unread").text == "1"
    do(rui, club, "chat/read", last=club.last_message + 1)
    assert is_marked(rui)
    do(rui, club, "chat/read", last=club.last_message), see(bia, club, chat=1)
    assert [is_marked(user) for user in (rui, bia)] == [False, False]


def test_report_and_block_hides_what_follows_both_ways_and_leaves_no_mark(ana, rui, bia):
    club, admin = club_of(ana, rui, bia), boss()
    do(rui, club, "chat", text="rude")
    flag = see(bia, club).select_one("#messages li > a")["href"]
    assert browser(bia).post(flag, {"block": ""}).url == club.get_absolute_url()
    do(bia, club, "chat", text="enough"), do(rui, club, "chat", text="ruder")
    assert [heard(user, club) for user in (rui, bia)] == [["ruder", "rude"], ["enough", "rude"]]
    assert (len(heard(ana, club)), is_marked(bia)) == (3, False)
    assert "rude" in browser(admin).get("/admin/games/report/").text


@pytest.mark.parametrize("how", ["removed", "closed"])
def test_an_owner_cannot_shake_off_a_report(ana, rui, bia, how):
    club = club_of(ana, rui, bia)
    do(ana, club, "chat", text="rude")
    do(ana, club, "members", remove=number_of(rui, club)) if how == "removed" else do(ana, club, "close")
    later = Message.objects.create(club=club, user=ana, text="later")
    assert heard(rui, club) == ["rude"]
    assert do(rui, club, f"chat/{later.pk}/report").status_code == 404
    do(rui, club, f"chat/{club.last_message}/report")
    assert Report.objects.get().message.text == "rude"


def test_members_can_open_a_guests_profile_to_block_them(ana, rui):
    club = club_of(ana, guest("Zé"))
    profile = see(ana, club).select("#members a")[1]["href"]
    assert [browser(user).get(profile).status_code for user in (ana, rui)] == [200, 404]
