"""How much a page says, and whether it can be read with large text."""

SMALL_PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}

# Every piece of text that somebody who scrolls could see. A list of choices shows the chosen one.
_TEXTS = """const texts = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const holder = walker.currentNode.parentElement;
    const shown = holder.matches("option") ? holder.selected && holder.closest("select").checkVisibility()
      : holder.checkVisibility({ visibilityProperty: true })
        && !(holder.matches("details:not([open])") || holder.closest(".unseen, .skip"));
    if (shown && walker.currentNode.data.trim()) texts.push(walker.currentNode);
  }"""

_WORDS = f"""() => {{
  {_TEXTS}
  return texts.flatMap((text) => text.data.split(/\\s+/)).filter((word) => /[\\p{{L}}\\p{{N}}]/u.test(word));
}}"""

# No line holds a key, an address or a name of 20 letters, so those may break or be cut short.
_UNREADABLE = f"""(screen) => {{
  {_TEXTS}
  const found = new Set(), range = document.createRange();
  for (const text of texts.filter((text) => !text.parentElement.closest("option, code, .brand"))) {{
    if (/\\S{{20}}|\\S@/.test(text.data)) continue;
    for (const word of text.data.matchAll(/[\\p{{L}}\\p{{N}}]+/gu)) {{
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const [box, next] = [...range.getClientRects()].filter(({{ width }}) => width);
      if (!box) continue;
      if (next && next.top > box.top + 2) found.add(`broken: ${{word[0]}}`);
      let [scrollsX, scrollsY] = [false, false];
      for (let frame = text.parentElement; frame !== document.body; frame = frame.parentElement) {{
        const style = getComputedStyle(frame), edge = frame.getBoundingClientRect();
        const across = box.left < edge.left - 1 || box.right > edge.right + 1;
        const below = box.top + box.height / 2 > edge.bottom;
        scrollsX ||= frame.matches(".scrolls");
        scrollsY ||= style.overflowY === "auto";
        const framed = style.overflowX !== "visible" || frame.matches(".button, .panel, .note, .state, .game");
        if (framed && ((across && !scrollsX) || (below && !scrollsY))) found.add(`cut or spilt: ${{word[0]}}`);
        if (style.position === "fixed") break;
      }}
      if (!scrollsX && (box.left < -1 || box.right > screen + 1)) found.add(`off the screen: ${{word[0]}}`);
    }}
  }}
  return [...found];
}}"""


def words(page):
    return page.evaluate(_WORDS)


def enlarge(page, percent=200):
    """Set the size of text, as a reader's own style does, and let the page follow."""
    page.evaluate(
        """(percent) => new Promise((done) => {
          document.documentElement.style.fontSize = `${percent}%`;
          requestAnimationFrame(() => requestAnimationFrame(done));
        })""",
        percent,
    )


def with_large_font(player):
    """Double the browser's own font, which pages then have from the moment they load."""
    player.context.new_cdp_session(player.page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    return player


def unreadable(page):
    """The words that break in the middle, are cut off, or lie outside their box or the screen."""
    return page.evaluate(_UNREADABLE, page.viewport_size["width"])
