// After Back, a form is meant anew, unless no other page came in between: then its reply was lost.

import { kept } from "./dom.js";

export const cameBack = () => performance.getEntriesByType("navigation")[0]?.type === "back_forward";

addEventListener("pageshow", ({ persisted }) => {
  if ((persisted || cameBack()) && kept("page", undefined, "sessionStorage") !== location.href) {
    for (const field of document.querySelectorAll("[name=once]")) field.value = Math.random();
  }
  kept("page", location.href, "sessionStorage");
});
