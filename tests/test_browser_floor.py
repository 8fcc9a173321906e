"""Nothing that the site sends needs a browser newer than iOS 15.0 or Chrome 100."""

import pytest

from tests.browser.floor import late_css, late_markup, late_script
from tests.support.sites import ROOT


@pytest.mark.parametrize(
    ("files", "check"),
    [("static/**/*.css", late_css), ("static/**/*.js", late_script), ("templates/**/*.html", late_markup)],
)
def test_nothing_is_too_new(files, check):
    found = {str(path.relative_to(ROOT)): check(path.read_text()) for path in ROOT.glob(files)}
    assert found
    assert {path: late for path, late in found.items() if late} == {}


@pytest.mark.parametrize(
    ("check", "source", "late"),
    [
        (late_css, ":root { --ink: light-dark(#000, #fff); }", ["light-dark"]),
        (late_css, "a:hover, p:has(> b) { color: red; }", ["has"]),
        (late_css, "a:focus-visible, a:hover { outline: none; }", ["focus-visible"]),
        (late_css, "@media (width >= 40rem) and (30rem < height) { p { top: 0; } }", ["width", "30rem"]),
        (late_css, "p { rotate: 3deg; height: 100dvh }", ["rotate", "dvh"]),
        (late_css, "p { overflow-wrap: anywhere; justify-content: end; }", ["anywhere", "end"]),
        (late_css, "select { appearance: none; }", ["appearance"]),
        (late_css, "select { -webkit-appearance: none; appearance: none; } /* :has() */", []),
        (late_css, "@layer base { p { field-sizing: content; } }", ["layer", "field-sizing"]),
        (late_css, "p { color: red; b { color: blue; } }", ["b"]),
        (late_script, "fetch(url, { signal: AbortSignal.timeout(5) });", ["AbortSignal.timeout"]),
        (late_script, "new FormData(form, event.submitter);", ["FormData(form,", ".submitter"]),
        (late_script, "rows.at(-1).attributes; structuredClone(JSON.parse(x)); // .at", [".at", "structuredClone"]),
        (late_script, 'page.querySelector(":popover-open").hidePopover();', [":popover-open", ".hidePopover"]),
        (late_markup, '<button popovertarget="menu"></button><dialog>', ["popovertarget", "<dialog"]),
    ],
)
def test_the_check_finds_what_is_too_new(check, source, late):
    assert check(source) == late
