"""The checks that the other tests lean on can fail."""

from .audit import faults
from .players import PHONE


def test_the_audit_finds_each_kind_of_fault_in_either_theme(visit):
    page = visit(**PHONE).page
    page.set_content("""<meta name="viewport" content="width=device-width">
        <style>body { background: #fff } @media (prefers-color-scheme: dark) { p { color: #eee } }</style>
        <p style="width: 400px">Wide</p><button style="width: 40px; height: 44px"></button>""")
    found = "\n".join(faults(page))
    for fault in ("target of 40 x 44", "scrolls sideways", "light: button-name", "dark: color-contrast"):
        assert fault in found
    assert "light: color-contrast" not in found


def test_console_errors_page_errors_and_third_parties_are_noticed(visit):
    player = visit()
    player.page.route("http://elsewhere.invalid/", lambda route: route.fulfill(body=""))
    player.page.set_content(
        '<script>console.error("a"); throw Error("b")</script><img src="http://elsewhere.invalid/">'
    )
    player.until(lambda: len(player.troubles) >= 3)
    assert sorted(player.unexcused()) == ["a", "page error: b", "third party: http://elsewhere.invalid/"]
    player.troubles.clear()
