"""What a browser brings with it, and what it must fetch."""

import pytest
from playwright.sync_api import expect


def test_language_and_time_zone_come_from_the_browser_and_then_from_preference(visit, scene, rui):
    joao = visit(locale="pt-BR", timezone_id="America/Sao_Paulo").go("/accounts/signup/")
    expect(joao("html")).to_have_attribute("lang", "pt-br")
    joao.sign_up("Joao")
    expect(joao.go("/settings/display/")("[name=time_zone]")).to_have_value("America/Sao_Paulo")

    joao.watch(game := scene.arranged({"Rui": "red-1 red-2 red-4", "Joao": "red-3"}))
    rui.play(game, "red-1")
    expect(joao("#status")).to_have_text("Sua vez")
    expect(visit("Joao", locale="en-GB").go(game)("#status")).to_have_text("Sua vez")
    joao.follow(joao.button("English"))
    expect(joao("#status")).to_have_text("Your turn")


def test_a_chosen_theme_wins_over_the_devices(visit, scene):
    def background(theme, device):
        scene.prefer("Ana", theme=theme)
        ana.page.emulate_media(color_scheme=device)
        return ana.go("/rules/")("body").evaluate("body => getComputedStyle(body).backgroundColor")

    ana = visit("Ana")
    light, dark = background("auto", "light"), background("auto", "dark")
    assert light != dark
    assert (background("light", "dark"), background("dark", "light")) == (light, dark)


@pytest.mark.full_chromium
def test_a_first_visit_to_the_table_is_at_most_100_kb(visit, scene):
    game = scene.dealt("Ana", *(f"Player{number}" for number in range(9)))
    ana, fetched = visit("Ana"), []
    ana.context.on("requestfinished", lambda request: fetched.append(request))
    ana.watch(game).page.wait_for_load_state("networkidle")
    assert {"document", "stylesheet", "script", "image"} <= {request.resource_type for request in fetched}
    sizes = [request.sizes() for request in fetched]
    assert sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes) <= 100_000
