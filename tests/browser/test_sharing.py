"""Passing on the invite link, and installing the site."""

import pytest
import segno
from playwright.sync_api import expect

# Draws the code as the browser would, and reads the middle of each square.
READ_SQUARES = """async (svg) => {
  const size = svg.viewBox.baseVal.width;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  await image.decode();
  const canvas = new OffscreenCanvas(size * 4, size * 4).getContext("2d");
  canvas.drawImage(image, 0, 0, size * 4, size * 4);
  const places = [...Array(size).keys()].map((place) => place * 4 + 2);
  return places.map((y) => places.map((x) => Number(canvas.getImageData(x, y, 1, 1).data[0] < 128)));
}"""


@pytest.mark.parametrize(
    "clipboard",
    ["", "delete Navigator.prototype.clipboard", "navigator.clipboard.writeText = () => Promise.reject(new Error())"],
    ids=["with the clipboard API", "without it", "when it refuses"],
)
def test_the_invite_link_is_copied(visit, scene, clipboard):
    ana = visit("Ana")
    ana.page.add_init_script(clipboard)
    ana.go(scene.waiting("Ana"))("#copy").click()
    expect(ana("#announcer")).to_have_text("Copied")
    expect(ana("#copy")).to_be_focused()
    ana("#text").press("ControlOrMeta+v")
    expect(ana("#text")).to_have_value(ana("#link").input_value())
    expect(ana("#copy")).to_have_text("Copy")


def test_share_is_offered_only_where_the_device_can(visit, scene):
    game, ana = scene.waiting("Ana"), visit("Ana")
    ana.page.add_init_script("delete Navigator.prototype.share")
    expect(ana.go(game)("#share")).to_be_hidden()
    ana.page.add_init_script("navigator.share = async (what) => { window.shared = what; }")
    ana.go(game)("#share").click()
    assert ana.page.evaluate("shared") == {"url": ana("#link").input_value()}


def test_the_qr_code_draws_the_invite_link(visit, scene):
    ana = visit("Ana").go(scene.waiting("Ana"))
    code = segno.make(ana("#link").input_value(), error="l")
    expect(ana(".qr svg")).to_be_visible()
    assert ana(".qr svg").evaluate(READ_SQUARES) == [list(row) for row in code.matrix_iter(border=3)]


@pytest.mark.full_chromium
def test_the_browser_finds_the_site_fit_for_a_home_screen(visit):
    visitor = visit().go("/")
    devtools = visitor.context.new_cdp_session(visitor.page)
    manifest = devtools.send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["startUrl"] == f"{visitor.url}/games/"
    # A test's browser is always a private window, where nothing can be installed.
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {error["errorId"] for error in errors} <= {"in-incognito"}
    for icon in manifest["manifest"]["icons"]:
        size = visitor.page.evaluate(
            "async (src) => { const image = Object.assign(new Image(), { src }); await image.decode();"
            " return `${image.width}x${image.height}`; }",
            icon["url"],
        )
        assert size == icon["sizes"]
    assert {icon["sizes"] for icon in manifest["manifest"]["icons"]} == {"192x192", "512x512"}
