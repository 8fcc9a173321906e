"""Four people with four ways of playing by mail, over three days."""

from django.test import Client

from tests.support.play import NIGHT, collect, heading, january, log, save_settings, send, stored, turn_path
from tests.support.scenes import arranged, dealt, person


def test_orders_sleep_away_mode_and_a_digest_decide_who_is_mailed_when(ana, rui, bia, clock):
    leo = person("Leo")
    game = dealt(ana, rui, bia, leo)
    arranged(game, "red-4 red-6 blue-4", "red-7 red-8 red-9", "blue-1 blue-2", "red-3 green-9 green-8")
    save_settings(rui, "sleep", **NIGHT)
    save_settings(bia, "orders", draw_order="slow")
    save_settings(leo, "away", last_day="2027-01-05", stand_in_after=3600)
    save_settings(ana, "mail", mail_mode="digest", digest_hour=18, mail_hand="on")
    timeline, inbox = [], {}

    def until(day, hour):
        """Sweeps on every hour, so a mail due between two is listed at the later."""
        while True:
            clock.run()
            for message in sorted(collect(), key=heading):
                name, subject = heading(message)
                inbox[name] = message
                timeline.append((f"{clock.now:%a %H:%M}", name, subject.partition(" against")[0]))
            if clock.now == january(day, hour):
                return
            clock.jump(hours=1)

    until(4, 14)
    send(rui, game, "play", "red-7")  # Bia's order draws, and Leo's stand-in plays an hour later
    until(5, 0)
    Client().post(turn_path(inbox["ana"]), {"version": stored(game).version, "action": "play", "card": "red-4"})
    until(6, 9)  # Rui sleeps twice, and his clock with him
    send(rui, game, "play", "red-8", uno="on")  # Bia draws again; Leo is back, but lets his time run out
    until(8, 9)  # and so does Ana

    assert timeline == [
        ("Mon 12:00", "rui", "Your turn"),
        ("Mon 18:00", "ana", "Daily digest: Your turn in 1 game"),
        ("Tue 07:00", "rui", "Your turn"),
        ("Tue 19:00", "rui", "Reminder: your turn"),
        ("Wed 09:00", "leo", "Your turn"),
        ("Wed 21:00", "leo", "Reminder: your turn"),
        ("Thu 05:00", "leo", "Time is running out in your game"),
        ("Thu 09:00", "leo", "You were passed in your game"),
        ("Thu 18:00", "ana", "Daily digest: Your turn in 1 game"),
        ("Fri 05:00", "ana", "Time is running out in your game"),
        ("Fri 09:00", "rui", "Your turn"),
    ]
    assert log(game) == [
        (1, "play", "player"), (2, "draw", "order"), (3, "play", "stand_in"), (0, "play", "player"),
        (1, "play", "player"), (2, "draw", "order"), (3, "timeout", "site"), (0, "timeout", "site"),
    ]  # fmt: skip
    assert [seat.misses for seat in game.seats.all()] == [1, 0, 0, 1]
