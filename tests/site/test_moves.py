from tests.support.scenes import dealt, play_out


def test_a_game_can_be_played_out(ana, rui, clock, as_user):
    game = play_out(dealt(ana, rui))
    assert game.status == "finished"
    assert as_user(ana).get(f"/games/{game.pk}/replay/").status_code == 200
