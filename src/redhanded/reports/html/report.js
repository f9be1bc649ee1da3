"use strict";
// The page is whole without this. It adds filters, keys, a theme switch and copy buttons.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const FIRST = 10;
const MORE = 100;

function filterable(section) {
  const items = all(".item", section);
  const fields = all(".filters :is(input, select)", section);
  const pager = section.querySelector(".pager");
  const texts = new Map();
  let room = FIRST;

  function holds(item, words) {
    if (!texts.has(item)) texts.set(item, item.textContent.toLowerCase());
    return words.every((word) => texts.get(item).includes(word));
  }

  function apply() {
    const tests = fields.filter((field) => field.value).map(({ name, value }) => {
      const words = value.toLowerCase().split(/\s+/);
      return name ? (item) => item.dataset[name] === value : (item) => holds(item, words);
    });
    let matches = 0;
    for (const item of items) {
      item.hidden = !tests.every((test) => test(item));
      item.classList.toggle("later", !item.hidden && ++matches > room);
    }
    const total = `${matches.toLocaleString("en")} ${section.dataset.list}`;
    const shown = `Showing ${Math.min(room, matches).toLocaleString("en")} of ${total}.`;
    pager.hidden = !tests.length && items.length <= FIRST;
    pager.firstChild.textContent = matches ? shown : "Nothing matches.";
    pager.querySelector("[data-more]").hidden = matches <= room;
    pager.querySelector("[data-clear]").hidden = !tests.length;
  }

  function show(values = {}, upTo = FIRST) {
    for (const field of fields) field.value = values[field.name] ?? "";
    room = Math.max(upTo, FIRST);
    apply();
  }

  section.addEventListener("input", () => {
    room = FIRST;
    apply();
  });
  pager.querySelector("[data-more]").addEventListener("click", () => {
    const next = section.querySelector(".later");
    room += MORE;
    apply();
    focus(next);
  });
  pager.querySelector("[data-clear]").addEventListener("click", () => {
    show();
    fields[0].focus();
  });
  for (const filters of all(".filters", section)) filters.hidden = false;
  apply();
  return { section, items, show };
}

function focus(item) {
  const target = item.querySelector("summary") ?? item;
  if (target === item) item.tabIndex = -1;
  target.focus();
}

const lists = all("[data-list]:has(.item)").map(filterable);

function reveal(hash) {
  const item = document.getElementById(hash.slice(1))?.closest(".item"); // or of a variant in it
  const list = lists.find(({ items }) => items.includes(item));
  if (!list) return;
  if (item.matches("[hidden], .later")) list.show({}, list.items.indexOf(item) + 1);
  item.open = true;
  focus(item);
  item.scrollIntoView();
}
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);

async function copy(button) {
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  } catch {
    getSelection().selectAllChildren(code);
  }
}
for (const button of all("[data-copy]")) button.hidden = false;

addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  else if (target.matches("a[data-suite]")) lists[0].show(target.dataset);
  else if (target.matches("a")) reveal(target.hash);
});

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select")) return;
  if (key === "/") {
    const search = (target.closest("[data-list]") ?? document).querySelector("[type=search]");
    if (search) event.preventDefault();
    search?.focus();
  } else if (key === "j" || key === "k") {
    const shown = all(".item:not([hidden], .later)");
    const next = shown[shown.indexOf(target.closest(".item")) + (key === "j" ? 1 : -1)];
    if (next) focus(next);
  }
});

const theme = document.getElementById("theme");
let dark = matchMedia("(prefers-color-scheme: dark)").matches;
const label = () => (theme.textContent = dark ? "Light" : "Dark");
theme.addEventListener("click", () => {
  dark = !dark;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  label();
});
theme.hidden = false;
label();

// On paper every item that the filters let through is open, also those behind "Show more".
let opened = [];
addEventListener("beforeprint", () => {
  opened = all("details.item:not([hidden]), .item:not([hidden]) details").filter((each) => !each.open);
  for (const each of opened) each.open = true;
});
addEventListener("afterprint", () => opened.forEach((each) => (each.open = false)));
