// Offers this browser's time zone, if it is not the one in use.

import { byId, make } from "../dom.js";

const list = byId("id_time_zone");
const fold = byId("zones");
// A browser has its own name for some zones.
const resolved = (timeZone) => Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
const here = resolved();

function differs() {
  try {
    return resolved(list.value) !== here;
  } catch {
    return true; // a zone that is newer than this browser
  }
}

const option = [...list.options].find(({ value }) => value === here);
if (option && differs()) {
  const offer = make("button", "button", fold.dataset.offer.replace("…", option.text.split("/").pop()));
  fold.after(Object.assign(offer, { id: "use-zone", type: "button" }));
  offer.addEventListener("click", () => {
    option.selected = true;
    list.form.submit();
  });
}
