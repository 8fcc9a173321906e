"""Watching a record that somebody brings."""

import json
import zlib
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games import engine
from games.models import Game, Rating
from games.replay import uploads
from games.replay.models import Upload
from games.services.play import records
from tests.support.routes import RECORD
from tests.support.scenes import dealt, play_out
from tests.support.visits import texts

TEXT = json.dumps(RECORD | {"players": ["João", "<i>Zoë"]}, ensure_ascii=False, indent=1)


@pytest.fixture
def upload(as_user, bia):
    client = as_user(bia)

    def send(data):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        return client.post("/records/upload/", {"record": SimpleUploadedFile("game.json", data)}, follow=True)

    return send


def test_a_downloaded_record_replays_marked_as_uploaded_and_counts_nowhere(upload, as_user, ana, rui):
    game = play_out(dealt(ana, rui, rated=True))
    response = upload(as_user(ana).get(f"/games/{game.pk}/record.json").content)
    assert texts(response, "#uploaded, #position") == ["uploaded record", f"Move 0 of {game.version}"]
    assert "matches the SHA-256 in this file" in texts(response, "#shuffle .success")[0]
    assert (Game.objects.count(), [rating.games for rating in Rating.objects.all()]) == (1, [1, 1])


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.replace("ã", "a\u0303").encode(),
        json.dumps(json.loads(TEXT), sort_keys=True).encode(),
    ],
    ids=["byte-order mark", "CRLF", "UTF-16", "UTF-16 with no mark", "split accents", "reordered and escaped"],
)
def test_a_record_saved_by_another_editor_reads_the_same(upload, data):
    plain, other = upload(TEXT.encode()), upload(data)
    assert texts(other, "#hands h2") == ["João", "<i>Zoë"]
    assert texts(other, "#replay") == texts(plain, "#replay")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b'{"format": 1,\n oops', "line 2, column 2"),
        (TEXT.encode("latin-1"), "Save it as UTF-8"),
        ([], "one JSON object"),
        (RECORD | {"format": 2}, '"format" is 2'),
        (RECORD | {"rules": {"stacking": "<b>%s"}}, '"rules.stacking" is "<b>%s"'),
        (RECORD | {"moves": [{"seat": 0, "action": "draw"}]}, "Move 1: It is not your turn."),
        (RECORD | {"moves": [*RECORD["moves"], {"seat": 0}]}, 'Move 2: "action" is missing'),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_record_is_refused_with_the_field_or_move_named(upload, data, reason):
    response = upload(data)
    assert response.status_code == 422
    assert reason in texts(response, ".wrong")[0]
    assert not Upload.objects.exists()


def test_a_file_over_the_limit_is_refused(upload):
    assert "larger than 4 MB" in texts(upload(TEXT.encode().ljust(engine.MAX_RECORD_BYTES + 1)), ".wrong")[0]


def test_what_the_site_holds_opens_whatever_the_limit(monkeypatch, as_user, ana, rui):
    game, kept = play_out(dealt(ana, rui)), uploads.keep_upload(ana, BytesIO(TEXT.encode()))
    monkeypatch.setattr("games.engine.record.MAX_RECORD_BYTES", 10)
    with pytest.raises(engine.RecordError, match="larger than"):
        uploads.keep_upload(ana, BytesIO(TEXT.encode()))
    for path in (f"/records/{kept.pk}/", f"/games/{game.pk}/replay/{game.version}/"):
        assert as_user(ana).get(path).status_code == 200
    assert records.fault(game) is None


@pytest.mark.parametrize(("more", "note"), [({}, "no SHA-256"), ({"seed_sha256": "0" * 64}, "does not match")])
def test_a_shuffle_that_cannot_be_confirmed_is_not(upload, more, note):
    assert note in texts(upload(RECORD | more), "#shuffle .note")[0]


def test_my_last_ten_are_kept(clock, ana, rui):
    kept = []
    for number, user in enumerate([rui] + [ana] * 11):
        kept.append(uploads.keep_upload(user, BytesIO(TEXT.replace("João", str(number)).encode())))
        clock.jump(seconds=1)
    assert set(Upload.objects.all()) == {kept[0], *kept[2:]}


def test_only_the_game_is_stored_and_a_second_tap_stores_nothing_more(upload):
    start = {"hands": [["wild"], ["red-3", "red-4"]], "draw": ["blue-1"], "discard": ["wild4"], "turn": 1}
    record = RECORD | {"rules": {"preset": "official"}, "seed_sha256": "A" * 64, "start": start}
    padded = record | {"padding": "x" * 1000, "moves": [move | {"padding": 1} for move in record["moves"]]}
    assert upload(padded).request["PATH_INFO"] == upload(record).request["PATH_INFO"]
    stored = zlib.decompress(Upload.objects.get().zipped)
    assert b"padding" not in stored
    assert engine.read_record(stored) == engine.read_record(json.dumps(padded).encode())
