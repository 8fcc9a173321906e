"""Somebody who reads Spanish gets it everywhere, with the right verb for "you" and for a name."""

from datetime import date

import pytest
from django.test import Client
from django.utils import timezone, translation

from games.display import story, times
from games.display.cards import card_name
from games.engine import Event
from games.models import By
from tests.support.play import browser, change, collect, duel, html_of, january, look, soup, words
from tests.support.scenes import arranged, dealt, make, rules
from tests.support.visits import sign_up, texts, waiting

pytestmark = pytest.mark.usefixtures("clock")

SPANISH = {"Accept-Language": "es-MX"}


@pytest.fixture
def ana(ana):
    change(ana, language="es", time_zone="America/Mexico_City")
    return ana


def told(event, reader, by=By.PLAYER):
    with translation.override("es"):
        return next(story.lines(1, by, [event], ["Ana", "Rui"], reader)).text


@pytest.mark.parametrize(
    ("asked", "language", "heading"),
    [
        *((asked, "es", "Cómo jugar") for asked in ("es", "es-ES", "es-MX", "es-AR", "es-419,en;q=0.8")),
        ("pt-PT", "pt-br", "Como jogar"),
        ("fr", "en", "How to play"),
    ],
)
def test_a_browser_gets_the_nearest_language(client, asked, language, heading):
    page = soup(client.get("/rules/", headers={"Accept-Language": asked}))
    assert (page.html["lang"], words(page, "h1")) == (language, heading)


@pytest.mark.parametrize(
    ("event", "to_ana", "to_a_watcher"),
    [
        (Event("play", 0, ("red-5",), 1), "Jugaste 5 rojo.", "Ana jugó 5 rojo."),
        (Event("play", 0, ("red-5",) * 2, 2), "Jugaste un par: 5 rojo dos veces.", "Ana jugó un par: 5 rojo"),
        (Event("play", 0, ("wild",), 1, "blue"), "Jugaste Comodín y elegiste azul.", "Ana jugó Comodín y eligió"),
        (Event("draw", 0), "No encontraste cartas para robar.", "Ana no encontró"),
        (Event("draw", 0, ("red-5",), 1), "Robaste: 5 rojo.", "Ana robó: 5 rojo."),
        (Event("draw", 0, amount=1), "Robaste 1 carta.", "Ana robó 1 carta."),
        (Event("penalty", 0, ("red-5", "wild"), 2), "Tuviste que robar: 5 rojo y Comodín.", "Ana tuvo que robar:"),
        (Event("penalty", 0, amount=2), "Tuviste que robar 2 cartas.", "Ana tuvo que robar 2 cartas."),
        (Event("pass", 0), "Pasaste.", "Ana pasó."),
        (Event("skip", 0), "Perdiste el turno.", "Ana perdió"),
        (Event("uno", 0), "¡Dijiste UNO!", "¡Ana dijo UNO!"),
        (Event("timeout", 0), "Te quedaste sin tiempo.", "Ana se quedó sin tiempo."),
        (Event("resign", 0), "Te rendiste.", "Ana se rindió."),
        (Event("round", 0, amount=9), "Te quedaste sin cartas y sumaste 9 puntos.", "Ana se quedó sin cartas y sumó"),
        (Event("win", 0), "Ganaste la partida.", "Ana ganó"),
    ],
)
def test_you_and_a_name_each_have_their_verb(event, to_ana, to_a_watcher):
    assert told(event, 0) == to_ana
    assert told(event, None).startswith(to_a_watcher)


def test_so_has_a_seat_that_the_site_resigned():
    sentences = [told(Event("resign", 0), reader, By.SITE).partition(" pasar")[0] for reader in (0, 1)]
    assert sentences == ["Dejaste", "Ana dejó"]


@pytest.mark.parametrize(
    ("kind", "starts", "end"),
    [
        ("catch", ["Atrapaste a Rui", "Ana te atrapó", "Ana atrapó a Rui"], ": ¡contra UNO!"),
        ("bluff", ["Desafiaste a Rui", "Ana te desafió", "Ana desafió a Rui"], ", y el +4 era un engaño."),
        ("no_bluff", ["Desafiaste a Rui", "Ana te desafió", "Ana desafió a Rui"], ", pero el +4 era legal."),
        ("swap", ["Cambiaste tu mano con Rui", "Ana cambió su mano contigo", "Ana cambió su mano con Rui"], "."),
    ],
)
def test_so_has_whoever_a_move_is_aimed_at(kind, starts, end):
    assert [told(Event(kind, 0, target=1), reader) for reader in (0, 1, None)] == [start + end for start in starts]


@pytest.mark.parametrize(
    ("target", "to_ana", "to_rui"),
    [
        (0, "Te quedaste sin cartas.", "Ana se quedó sin cartas."),
        (100, "Llegaste a 100 puntos, en una partida a 100.", "Ana llegó a 100 puntos, en una partida a 100."),
    ],
)
def test_so_has_the_winner(ana, rui, target, to_ana, to_rui):
    change(rui, language="es")
    game = make(arranged(dealt(rui, ana, rules=rules(target=target)), "wild wild", "red-1"), ana, "play", "red-1")
    assert [words(look(user, game), "#reason") for user in (ana, rui)] == [to_ana, to_rui]


def test_colours_and_lists_agree_with_their_words():
    with translation.override("es"):
        assert [card_name(f"red-{face}") for face in ("skip", "reverse", "draw2")] == [
            "Salto rojo", "Reversa roja", "+2 rojo",
        ]  # fmt: skip
        lists = [story.listing(["Ana", name]) for name in ("Rui", "Inés", "Hilda", "Ian")]
    assert lists == ["Ana y Rui", "Ana e Inés", "Ana e Hilda", "Ana y Ian"]


@pytest.mark.parametrize(
    ("language", "moment", "month"),
    [
        ("en", "Wed 6 Jan, 09:00 (Sao Paulo time)", "March 2027"),
        ("pt-br", "qua. 06/01, 09:00 (horário de São Paulo)", "março de 2027"),
        ("es", "mié. 6 ene., 09:00 (hora de São Paulo)", "marzo de 2027"),
    ],
)
def test_dates_are_written_as_the_language_does(language, moment, month):
    with translation.override(language), timezone.override("America/Sao_Paulo"):
        assert (times.when_and_zone(january(6, 12)), times.month(date(2027, 3, 1))) == (moment, month)


def test_a_turn_mail_is_in_spanish(ana, rui, clock):
    make(duel(ana, rui), rui, "play", "red-7")
    clock.run()
    [message] = [message for message in collect() if message.to == [ana.email]]
    assert message.subject == "UNO: Tu turno contra Rui · Rui jugó 7 rojo · turno 2"
    assert html_of(message).html["lang"] == "es"
    for part in (message.body, html_of(message).get_text()):
        assert "Juega antes del mar. 5 ene., 06:00 (hora de Ciudad de México)." in part
        assert "Carta de la mesa: 7 rojo" in part


def test_a_push_and_a_webhook_are_in_spanish(ana, rui, phone_of, service, clock):
    phone = phone_of(ana)
    browser(ana).post("/settings/webhook/", {"url": f"{service.url}/family-uno"})
    duel(rui, ana)
    clock.run(minutes=5)
    assert (phone.titles(), phone.pushes()[0].shown["lang"]) == (["Tu turno contra Rui"], "es")
    test, turn = (request.body.decode() for request in service.at("/family-uno"))
    assert "Así te avisaremos cuando te toque." in test
    assert "Tu turno contra Rui" in turn


def test_an_invitations_preview_is_in_spanish(ana):
    link = look(ana, waiting(ana)).select_one("#link")["value"]
    tags = {tag["property"]: tag["content"] for tag in soup(Client().get(link)).select("meta[property]")}
    assert [tags[f"og:{name}"] for name in ("title", "description", "locale")] == [
        "Ana te invita a jugar al UNO",
        "Reglas de la casa · 1 día por turno",
        "es_ES",
    ]


def test_the_libraries_refusals_speak_as_the_site_does(client):
    refused = sign_up(client, "Inés", "no address", headers=SPANISH, password2="another")
    assert texts(refused, ".wrong p") == [
        "Escribe un correo válido.",
        "Escribe la misma contraseña las dos veces.",
    ]
    refused = client.post("/accounts/login/", {"login": "Inés", "password": "wrong"}, headers=SPANISH)
    assert "El usuario o la contraseña no son correctos." in words(soup(refused), "main")
