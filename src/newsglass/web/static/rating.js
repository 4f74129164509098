// The keys of the rating screens. They go by position, so they work in every keyboard layout.

const named = { KeyS: "skip", KeyU: "undo", Backspace: "undo" };

document.addEventListener("keydown", (event) => {
  // A held key would rate topics that were never seen.
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) return;
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  const button = document.getElementById(`key-${digit === "0" ? "skip" : (digit ?? named[event.code])}`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  detail.requestConfig.triggeringEvent.submitter?.classList.add("pressed");
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.querySelector(".pressed")?.classList.remove("pressed");
  document.getElementById("unsaved").hidden = Boolean(detail.successful);
  document.getElementById("spoken").textContent = document.getElementById("subject").textContent;
});
