// Small helpers that several scripts share.

export const byId = (id) => document.getElementById(id);

// Moves the focus and leaves the page where it is, which some phones do not do for focus()'s own option.
export function focusInPlace(element) {
  const { scrollX, scrollY } = window;
  element?.focus();
  scrollTo(scrollX, scrollY);
}

// A text that this browser keeps, or with `area` this tab, set first if `value` is given. A browser may refuse all
// storage, and then keeps it for as long as the page is open.
const unstored = {};
export function kept(name, value, area = "localStorage") {
  try {
    if (value !== undefined) window[area].setItem(name, value);
    return window[area].getItem(name);
  } catch {
    return (unstored[name] = value === undefined ? unstored[name] : String(value));
  }
}

export function make(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}
