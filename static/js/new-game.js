// Choosing a preset shows its values in the options.

const form = document.getElementById("new-game");

form.addEventListener("change", ({ target }) => {
  if (target.name !== "preset") return;
  for (const [name, value] of new URLSearchParams(target.dataset.options)) form.elements[name].value = value;
  form.elements.shown_preset.value = target.value;
});
