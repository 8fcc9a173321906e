// Moves the focus and leaves the page where it is, which some phones do not do for focus()'s own option.

export function focusInPlace(element) {
  const { scrollX, scrollY } = window;
  element?.focus();
  scrollTo(scrollX, scrollY);
}
