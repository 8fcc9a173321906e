// Choosing a preset shows its values in the options, and the ticks that suit a clock follow it until they are touched.

const SLOW_CLOCK = 3600;

const form = document.querySelector("[name=turn_seconds]").form;
const touched = new Set();

const isSlow = () => Number(form.elements.turn_seconds.value) >= SLOW_CLOCK;

function showPreset(preset) {
  for (const [name, value] of new URLSearchParams(preset.dataset.options)) form.elements[name].value = value;
  form.elements.shown_preset.value = preset.value;
}

function followClock() {
  const suggested = { brisk: isSlow(), stand_ins: !isSlow() && !form.elements.public?.checked };
  for (const [name, ticked] of Object.entries(suggested)) {
    if (!touched.has(name)) form.elements[name].checked = ticked;
  }
  document.getElementById("stand-ins").hidden = isSlow();
}

const withPeople = "stand_ins" in form.elements;
if (withPeople) document.getElementById("stand-ins").hidden = isSlow();

form.addEventListener("change", ({ target }) => {
  touched.add(target.name);
  if (target.name === "preset") showPreset(target);
  if (withPeople && ["turn_seconds", "public"].includes(target.name)) followClock();
});

// A part with `data-if="name=value"` shows only while that is chosen.
function showParts() {
  const chosen = [...new FormData(form)].map((field) => field.join("="));
  for (const part of form.querySelectorAll("[data-if]")) part.hidden = !chosen.includes(part.dataset.if);
}
showParts();
form.addEventListener("change", showParts);
