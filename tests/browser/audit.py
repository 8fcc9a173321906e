"""What every page must pass: axe-core in both themes, targets big enough for a finger, and a fit at any size."""

from axe_playwright_python.sync_playwright import Axe

from .reading import enlarge, unreadable

WCAG = {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
# A theme changes only colours.
COLOURS = {"type": "rule", "values": ["color-contrast", "link-in-text-block"]}
_AXE = Axe().axe_script

_VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], preload: false });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
}"""

# A box's label is part of its target. WCAG excepts links inside a sentence, and the skip link is for keyboards.
_SMALL_TARGETS = """() => [...document.querySelectorAll("a[href]:not(.skip), button, input, select, summary")]
  .filter((control) => control.checkVisibility())
  .filter((control) => !(getComputedStyle(control).display === "inline"
    && [...control.parentNode.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())))
  .map((control) => [control, (control.closest("label") ?? control).getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 43.9)
  .map(([control, box]) => `target of ${box.width} x ${box.height}: ${control.outerHTML.slice(0, 120)}`)"""

# A phone widens its viewport to fit the page, so the page is held against the screen.
_TOO_WIDE = """(screen) => {
  const boxes = [document.documentElement, ...document.querySelectorAll(".popup[data-open]")];
  const culprit = (box) => [...box.querySelectorAll("*")]
    .find((part) => Math.abs(part.getBoundingClientRect().right - box.scrollWidth) <= 1)?.outerHTML.slice(0, 120);
  return boxes.filter((box) => box.scrollWidth > Math.min(screen, box.clientWidth))
    .map((box) => `${box.id || "the page"} scrolls sideways to ${box.scrollWidth} px: ${culprit(box)}`);
}"""


def overlap(one, other):
    across = one["x"] < other["x"] + other["width"] and other["x"] < one["x"] + one["width"]
    return across and one["y"] < other["y"] + other["height"] and other["y"] < one["y"] + one["height"]


def layout_faults(page):
    return page.evaluate(_SMALL_TARGETS) + page.evaluate(_TOO_WIDE, page.viewport_size["width"])


def large_text_faults(page):
    """What does not fit on a phone with text at 200%."""
    if page.viewport_size["width"] > 400:
        return []
    enlarge(page)
    found = page.evaluate(_TOO_WIDE, page.viewport_size["width"]) + unreadable(page)
    enlarge(page, 100)
    return [f"at 200%, {fault}" for fault in found]


def contrast_faults(page):
    return _axe_faults(page, light=COLOURS, dark=COLOURS)


def faults(page):
    return layout_faults(page) + large_text_faults(page) + _axe_faults(page, light=WCAG, dark=COLOURS)


def _axe_faults(page, **themes):
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    found = []
    for theme, rules in themes.items():
        page.emulate_media(color_scheme=theme)
        found += [f"{theme}: {violation}" for violation in page.evaluate(_VIOLATIONS, rules)]
    return found


class Audit:
    """Gathers the faults of several pages, so that one failure tells them all."""

    def __init__(self, player):
        self.player, self.faults = player, []

    def look(self, what=""):
        self.faults += [f"{self.player.path} {what}: {fault}" for fault in faults(self.player.page)]

    def open(self, *paths, status=200):
        for path in paths:
            assert self.player.page.goto(path).status == status, path
            assert path.split("?")[0].endswith(self.player.path), f"{path} led to {self.player.path}"
            self.player.page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
            self.look()

    def choice(self, opener):
        opener.click()
        assert self.player(".popup:visible").count() == 1
        self.look(self.player(".popup:visible").get_attribute("id"))
        self.player.page.keyboard.press("Escape")

    def verdict(self):
        assert not self.faults, "\n".join(self.faults)
