"""A hint with large text."""

from playwright.sync_api import expect

from tests.browser.audit import overlap
from tests.browser.reading import SMALL_PHONE, enlarge


def test_a_hint_is_in_view_and_never_covers_the_hand_or_uno(visit, scene):
    ana = visit("Ana", locale="pt-BR", **SMALL_PHONE).watch(scene.against_a_bot("Ana", "red-1 wild"))
    enlarge(ana.page)

    def covers():
        hint = ana("#hint").bounding_box()
        return [part for part in ("#hand", "#uno-call") if overlap(hint, ana(part).bounding_box())]

    ana("#hand").evaluate("hand => hand.scrollIntoView()")
    ana("#ask-hint").dispatch_event("click")
    expect(ana("#hint")).to_be_in_viewport(ratio=0.99)
    assert covers() == []
    ana("#hand").evaluate("hand => hand.scrollIntoView()")
    ana.until(lambda: covers() == [])
