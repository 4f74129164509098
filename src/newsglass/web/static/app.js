// Small comforts. Every page also works without them.

// The list of pages scrolls on a phone and in a low window.
const current = document.querySelector(".side nav [aria-current]");
if (current) {
  const [link, list] = [current, current.parentElement].map((part) => part.getBoundingClientRect());
  current.parentElement.scrollBy(link.x - list.x - (list.width - link.width) / 2, link.bottom - list.bottom + link.height);
}

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) if (!menu.contains(event.target)) menu.open = false;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    for (const menu of openMenus()) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  }
  const query = document.getElementById("query");
  if (event.key === "/" && query && !event.target.matches("input, select, textarea")) {
    event.preventDefault();
    query.select();
  }
});

// Blank filters stay out of the address, which people send to each other.
document.querySelector(".filters form")?.addEventListener("formdata", ({ formData }) => {
  const entries = [...formData];
  for (const [name] of entries) formData.delete(name);
  for (const [name, value] of entries) if (value !== "") formData.append(name, value);
});

for (const box of document.querySelectorAll("[data-narrows]")) {
  box.addEventListener("input", () => {
    for (const choice of box.parentElement.querySelectorAll(".choice")) {
      choice.hidden = !choice.textContent.toLowerCase().includes(box.value.toLowerCase());
    }
  });
}

// An upload starts as soon as its file is chosen, and one that is too large never starts.
const upload = document.getElementById("upload");
if (upload) {
  const { file } = upload.elements;
  const show = (id, shown) => (document.getElementById(id).hidden = !shown);
  upload.querySelector("button").hidden = true;
  file.addEventListener("change", () => {
    if (!file.files.length) return;
    const fits = file.files[0].size <= Number(upload.dataset.limit);
    show("too-large", !fits);
    show("broken-off", false);
    show("uploading", fits);
    if (fits) upload.requestSubmit();
  });
  upload.addEventListener("htmx:xhr:progress", ({ detail }) => {
    if (detail.total) upload.querySelector("progress").value = detail.loaded / detail.total;
  });
  upload.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.xhr.status === 200) return;
    show("uploading", false);
    show("broken-off", true);
    upload.reset();
  });
}

const language = document.documentElement.lang;
const gettext = (text) => JSON.parse(document.querySelector("meta[name=wording]").content)[text];
