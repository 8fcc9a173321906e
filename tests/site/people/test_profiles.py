"""What a profile shows, and what it keeps to itself."""

from tests.support.scenes import DAY, arranged, dealt, make, person
from tests.support.visits import listed, page, texts, waiting, won


def test_a_profile_counts_finished_games_wins_and_our_record(as_user, ana, rui, bia):
    won(ana, rui), won(ana, rui), won(rui, ana), won(ana, bia), won(bia, ana, rui), dealt(ana, rui)
    response = as_user(rui).get("/players/Ana/")
    assert texts(response, "#played, #wins, #head-to-head") == ["5", "3", "1–2"]


def test_a_profile_shows_the_typical_reply_and_the_share_of_turns_missed(clock, client, ana, rui):
    game = arranged(dealt(rui, ana), "blue-7 blue-8", "blue-9 blue-9", draw="green-1 " * 12)
    for minutes in (10, 20, 600):
        clock.jump(minutes=minutes)
        make(game, ana, "draw")
        make(game, rui, "draw")
    clock.run(seconds=DAY)
    make(game, rui, "resign")
    reply, missed = texts(client.get("/players/Ana/"), "#reply, #missed")
    assert (reply.split()[0], missed) == ("20", "25%")


def test_a_profile_charts_the_rating(clock, client, ana, rui):
    assert not page(client.get("/players/Ana/")).select(".chart")
    for winner, loser in ((ana, rui), (rui, ana)):
        won(winner, loser, rated=True)
        clock.jump(minutes=1)
    points = page(client.get("/players/Ana/")).select_one(".chart polyline")["points"].split()
    start, after_win, after_loss = (-float(point.split(",")[1]) for point in points)
    assert start < after_win > after_loss


def test_a_profile_shows_no_address_and_no_private_game(client, as_user, ana, rui):
    public, private = won(ana, rui, public=True), [won(ana, rui), dealt(ana, rui), waiting(ana)]
    for reader in (client, as_user(rui)):
        response = reader.get("/players/Ana/")
        assert listed(response, ".games") == [public.pk]
        assert not [secret for secret in (ana.email, *(game.pk for game in private)) if secret in response.text]


def test_a_profile_is_found_in_any_spelling(client):
    person("João")
    assert [client.get(f"/players/{name}/").status_code for name in ("João", "JOAO", "Joana")] == [200, 200, 404]
