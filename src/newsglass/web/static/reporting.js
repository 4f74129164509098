// Stars and picks change in place, so that a list keeps its position. Without this the form reloads the page.
document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-clip]") || !button?.hasAttribute("aria-pressed")) return;
  event.preventDefault();
  const body = new FormData(form, button);
  body.set("quietly", "1");
  const response = await fetch(form.action, { method: "POST", body }).catch(() => null);
  if (response?.status !== 204) return location.reload();
  const pressed = body.get(button.name) === "1";
  button.setAttribute("aria-pressed", pressed);
  button.value = pressed ? "0" : "1";
});

document.querySelector("[data-print]")?.addEventListener("click", () => print());
