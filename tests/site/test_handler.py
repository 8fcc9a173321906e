"""The hand-made ASGI handler sends every kind of response whole."""

import asyncio
import io

import pytest
from asgiref.testing import ApplicationCommunicator
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.urls import path

from games.views import plain_moves
from games.views.serving import HEAVY, Served
from unosite.web.handler import PooledHandler, how_served


async def later():
    yield b"one "
    yield b"two"


urlpatterns = [
    path("plain/", lambda request: HttpResponse(b"one two")),
    path("generator/", lambda request: StreamingHttpResponse(word for word in (b"one ", b"two"))),
    path("asynchronous/", lambda request: StreamingHttpResponse(later())),
    path("file/", lambda request: FileResponse(io.BytesIO(b"one two"))),
]


@pytest.mark.urls(__name__)
@pytest.mark.parametrize("kind", ["plain", "generator", "asynchronous", "file"])
def test_a_response_arrives_whole(kind):
    async def fetch():
        scope = {"type": "http", "method": "GET", "path": f"/{kind}/", "headers": [(b"host", b"uno.test")]}
        server = ApplicationCommunicator(PooledHandler(), scope)
        await server.send_input({"type": "http.request"})
        status, parts = (await server.receive_output(30))["status"], [await server.receive_output(30)]
        while parts[-1].get("more_body"):
            parts.append(await server.receive_output(30))
        return status, b"".join(part.get("body", b"") for part in parts)

    assert asyncio.run(fetch()) == (200, b"one two")


@pytest.mark.parametrize(
    ("address", "served"),
    [
        ("/games/abcdefghijkm/move/", Served(beats_a_deadline=True, together=plain_moves.make)),
        ("/games/abcdefghijkm/time/", Served(beats_a_deadline=True)),
        (f"/turn/1-1-{'a' * 32}/", Served(beats_a_deadline=True, is_a_players_link=True)),
        ("/records/upload/", Served(HEAVY, takes_an_upload=True)),
        ("/records/abcdefghijkm/try/", Served(HEAVY)),
        ("/games/abcdefghijkm/replay/try/", Served(HEAVY)),
        ("/games/abcdefghijkm/", Served()),
        ("/no/such/page/", Served()),
    ],
)
def test_a_view_says_how_it_is_served(address, served):
    assert how_served(address) == served


def test_each_lane_has_threads_of_its_own():
    handler = PooledHandler()
    assert handler.pool_for(HEAVY) is handler.pool_for(HEAVY) is not handler.pool_for(None)


def test_a_move_that_is_left_to_the_view_is_not_overtaken_at_its_own_table():
    handler, steps = PooledHandler(), []

    async def answer_together(scope, *_):
        steps.append(scope["name"])
        await asyncio.sleep(0)
        return None if scope["name"] == "last card" else HttpResponse(status=204)

    async def in_a_thread(_lane, _respond, scope, *_):
        await asyncio.sleep(0)
        steps.append(f"{scope['name']}, by the view")
        return HttpResponse(status=204)

    async def post(name, table):
        path = f"/games/{table * 12}/move/"
        await handler.answer({"method": "POST", "path": path, "name": name}, io.BytesIO(), how_served(path))

    async def race():
        await asyncio.gather(post("last card", "a"), post("catch", "a"), post("elsewhere", "b"))

    handler.answer_together, handler.in_a_thread = answer_together, in_a_thread
    asyncio.run(race())
    assert (steps, len(handler.queues)) == (["last card", "elsewhere", "last card, by the view", "catch"], 0)
