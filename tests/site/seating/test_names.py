"""Shown names and avatars, and the previews of links that carry them."""

import email.policy
from email import message_from_bytes
from urllib.parse import parse_qs, urlsplit

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from tests.support.forms import submit
from tests.support.play import change, collect, html_of, look, post
from tests.support.scenes import dealt, guest, make, person
from tests.support.sites import ROOT
from tests.support.visits import page, texts, waiting, won

pytestmark = pytest.mark.usefixtures("clock")
MARKUP = '"><i>%(x)s {{ 7 }} =?utf-8?q?x?='


def names(game):
    return [str(seat) for seat in game.seats.all()]


def preview(path):
    tags = page(Client().get(path)).select("meta[property^='og:']")
    return {tag["property"].removeprefix("og:"): tag["content"] for tag in tags}


def test_private_tables_show_the_name_and_strangers_only_the_username(client, as_user, ana, rui):
    change(ana, shown_name="Mãe Ana")
    private, public, rated = dealt(ana, rui), waiting(ana, public=True, invitees=(rui,)), won(ana, rui, rated=True)
    post(ana, private, "chat", text="oi"), post(ana, rated, "chat", text="oi")
    assert texts(as_user(rui).get(private.get_absolute_url()), ".seat .name, #messages b") == ["Mãe Ana"] * 2
    paths = ["/lobby/", "/leaderboard/", "/players/Ana/", f"/join/{public.token}/", f"/games/{rated.pk}/record.json"]
    for path in [*paths, public.get_absolute_url(), rated.get_absolute_url()]:
        text = as_user(rui).get(path, follow=True).text
        assert ("Ana" in text, "Mãe" in text) == (True, False), path


def test_an_invitation_by_name_shows_the_username_too(as_user, ana, rui):
    change(ana, shown_name="Mãe")
    waiting(ana, invitees=(rui,))
    assert texts(as_user(rui).get("/games/"), "#invitations b") == ["Mãe (@Ana) invites you to play UNO"]


def test_a_name_is_unique_at_its_table_and_only_there(ana, rui):
    change(ana, shown_name="Rui")
    people = [ana, rui, guest("RUI"), person("Eva", shown_name="Rúi")]
    assert names(waiting(*people, size=5)) == ["Rui", "@Rui", "RUI 2", "Rúi (@Eva)"]
    assert [names(waiting(one)) for one in people] == [["Rui"], ["Rui"], ["RUI"], ["Rúi"]]


def test_a_new_name_and_picture_reach_running_tables_and_leave_finished_ones(as_user, ana, rui):
    running, over, client = dealt(ana, rui), won(ana, rui), as_user(ana)
    chosen = {"shown_name": "小明 🐱", "avatar_color": "pink", "avatar_symbol": "cat"}
    assert submit(client, client.get("/settings/name/"), "#name button", **chosen).status_code == 302
    avatar = look(rui, running).select_one("#seat-0 .avatar")
    assert (avatar["class"], avatar.use["href"]) == (["avatar", "tint-pink"], "#avatar-cat")
    assert (names(running), names(over)) == (["小明 🐱", "Rui"], ["Ana", "Rui"])


def test_every_picture_on_offer_is_drawn(as_user, ana):
    shown, styles = page(as_user(ana).get("/settings/name/")), (ROOT / "static/css/cards.css").read_text()
    offered = shown.select("#name .avatar")
    assert len(offered) == 17
    assert all(shown.select(one.use["href"]) and f".{one['class'][1]} " in styles for one in offered)


def test_a_name_stays_text_in_pages_previews_mail_and_records(clock, as_user, ana):
    me = guest(MARKUP)
    table, game = waiting(me), dealt(me, ana)
    post(me, game, "chat", text="oi")
    clock.run()
    [mail] = collect()
    sent = message_from_bytes(mail.message().as_bytes(), policy=email.policy.default)
    assert (sent["Subject"], MARKUP in mail.body, html_of(mail).select("i")) == (
        f"UNO: Your turn against {MARKUP} · turn 1",
        True,
        [],
    )
    post(me, make(game, ana, "resign"), "share")
    url, client = game.get_absolute_url(), as_user(ana)
    for path in (url, f"{url}replay/", "/games/", f"/join/{table.token}/", f"/players/{me.username}/"):
        shown = page(client.get(path))
        assert (MARKUP in shown.text, shown.select("i:not(.online)")) == (True, []), path
    assert preview(f"/join/{table.token}/")["title"] == f"{MARKUP} invites you to play UNO"
    assert client.get(f"{url}record.json").json()["players"] == [MARKUP, "Ana"]


def test_an_invitations_preview_is_in_its_senders_language_and_stores_nothing(settings, as_user, ana, rui):
    settings.UNO_SIGNUP, game = "invite", waiting(ana, rui)
    change(rui, language="pt-br")
    shown = {user: page(as_user(user).get(game.get_absolute_url())) for user in (ana, rui)}
    links, sessions = [one.select_one("#link")["value"] for one in shown.values()], Session.objects.count()
    english, portuguese = map(preview, links)
    assert (english["title"], english["description"]) == ("Ana invites you to play UNO", "House rules · 1 day a turn")
    assert (portuguese["title"].startswith("Rui "), portuguese["locale"], "dia" in portuguese["description"]) == (
        True,
        "pt_BR",
        True,
    )
    assert english["image"] == f"http://uno.test{settings.STATIC_URL}preview.png"
    assert (ROOT / "static/preview.png").read_bytes()[16:24] == (1200).to_bytes(4) + (630).to_bytes(4)
    assert Session.objects.count() == sessions
    whatsapp = urlsplit(shown[rui].select_one("#whatsapp")["href"])
    assert (whatsapp.netloc, parse_qs(whatsapp.query)["text"]) == ("wa.me", [f"Vem jogar UNO comigo: {links[1]}"])


def test_only_a_shared_replay_has_a_preview_in_its_senders_language(as_user, ana, rui):
    game = won(ana, rui)
    path = f"{game.get_absolute_url()}replay/"
    assert not page(as_user(ana).get(path)).select("meta[property]")
    post(ana, game, "share")
    change(rui, language="pt-br")
    titles = [preview(page(as_user(user).get(path)).select_one("#link")["value"])["title"] for user in (ana, rui)]
    assert titles == ["A game of UNO: Ana and Rui", "Um jogo de UNO: Ana e Rui"]
