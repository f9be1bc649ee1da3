// Every page works without this. It adds live updates, keys, and forms that keep their place.
"use strict";

const POLL = 1000; // milliseconds
const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);

function stored(name, value) {
  try {
    if (value) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return value; // the browser keeps no storage
  }
}

async function load(url, options) {
  try {
    const response = await fetch(url, options);
    byId("lost").hidden = response.status !== 403;
    if (response.status === 403) return null;
    return new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    byId("lost").hidden = false;
    return null;
  }
}

// Put in the parts of a fresh page that have changed, and keep the focus where it was.
function swap(fresh) {
  const focused = document.activeElement;
  for (const old of all("[data-swap]")) {
    const next = fresh.getElementById(old.id);
    if (next && next.innerHTML !== old.innerHTML) old.replaceChildren(...next.childNodes);
  }
  if (!focused.isConnected) {
    const again = byId(focused.id) || all("a").find((link) => link.href === focused.href);
    again?.focus({ preventScroll: true });
  }
}

// An answer that lacks the form is an error's page, and is shown in place of this one.
function show(fresh, form) {
  if (fresh?.getElementById(form.id)) swap(fresh);
  else if (fresh) byId("main").replaceChildren(...fresh.getElementById("main").childNodes);
}

async function watch() {
  const fresh = document.hidden ? null : await load(location.href);
  if (fresh && fresh.body.dataset.live !== document.body.dataset.live) return location.reload();
  if (fresh) swap(fresh);
  setTimeout(watch, POLL);
}

function post(form, button) {
  return load(form.action, { method: "POST", body: new URLSearchParams(new FormData(form, button)) });
}

function setUp(form) {
  const [size, dry] = [byId("size"), byId("dry")];
  const recount = () => {
    // The app's own suites run with a group that holds them, whether or not they are ticked.
    const chosen = new FormData(form).getAll("suite");
    for (const box of all("[data-within]", form)) {
      const included = box.dataset.within.split(" ").some((group) => chosen.includes(group));
      if (included !== box.disabled) box.checked = box.disabled = included;
    }
    for (const fold of all("details:has([data-ticked])", form)) {
      const [ticked, boxes] = [all(":checked", fold).length, all(".option", fold).length];
      fold.querySelector("[data-ticked]").textContent = ticked ? `${ticked} of ${boxes}` : boxes;
    }
  };
  const hint = size.querySelector(":scope > .muted:only-child")?.cloneNode(true) ?? "";
  let edits = 0;
  let started = false;
  recount();
  addEventListener("pageshow", () => (started = false));
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("[data-narrow]")) event.preventDefault();
  });
  form.addEventListener("input", ({ target }) => {
    if (target.matches("[data-narrow]")) {
      for (const option of all(".option", target.parentElement)) {
        option.hidden = !option.textContent.toLowerCase().includes(target.value.toLowerCase());
      }
    } else {
      edits += 1;
      size.replaceChildren(hint);
      recount();
    }
  });
  form.addEventListener("submit", async (event) => {
    if (event.submitter !== dry) {
      if (started) event.preventDefault();
      started = true;
      return;
    }
    event.preventDefault();
    if (dry.ariaBusy) return;
    const asked = edits;
    [dry.ariaBusy, dry.textContent] = ["true", "Counting…"];
    const fresh = await post(form);
    [dry.ariaBusy, dry.textContent] = [null, "Dry run"];
    if (asked === edits) show(fresh, form);
  });
}

function filters(form) {
  let latest;
  const apply = async (event) => {
    event.preventDefault();
    const chosen = [...new FormData(form)].filter(([, value]) => value);
    const url = (latest = `${form.action}?${new URLSearchParams(chosen)}`);
    byId("found").ariaBusy = "true";
    const fresh = await load(url);
    if (url !== latest) return;
    byId("found").ariaBusy = null;
    history.replaceState(null, "", url);
    show(fresh, form);
  };
  form.addEventListener("change", (event) => event.target.matches("select") && apply(event));
  form.addEventListener("submit", apply);
}

function marks(form) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    show(await post(form, event.submitter), form);
  });
}

function compared(form) {
  const update = () => {
    if (byId("compare")) byId("compare").disabled = all(":checked", form).length < 2;
  };
  // The list is loaded again when an audit ends, so the ticks are kept in the page's history.
  const boxes = all("[name=run]", form);
  for (const box of boxes) box.checked = history.state?.includes(box.value) ?? false;
  form.addEventListener("change", () => {
    history.replaceState(new FormData(form).getAll("run"), "");
    update();
  });
  addEventListener("pageshow", update);
}

function onKey(event) {
  const typing = event.target.matches("input:not([type=checkbox], [type=radio]), select");
  // Many keyboards need AltGr or Option for a bracket.
  const bracket = "[]".includes(event.key);
  const chord = event.metaKey || (bracket ? event.ctrlKey && !event.altKey : event.ctrlKey || event.altKey);
  if (typing || chord) return;
  const control = all("[data-key]").find((each) => each.dataset.key === event.key);
  const move = { j: 1, k: -1 }[event.key];
  if (control) {
    event.preventDefault();
    control.matches("input") ? control.focus() : control.click();
  } else if (move) {
    const rows = all("[data-row]");
    const at = rows.findIndex((row) => row.closest("li").contains(document.activeElement));
    rows[Math.max(at + move, 0)]?.focus();
  }
}

if (stored("theme")) root.dataset.theme = stored("theme");

addEventListener("DOMContentLoaded", () => {
  // The cookie stands in for the token from here on, so it leaves the address bar.
  const url = new URL(location);
  if (url.searchParams.has("token")) {
    url.searchParams.delete("token");
    if (url.pathname === "/") url.pathname = document.body.dataset.base;
    history.replaceState(null, "", url);
  }
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = stored("theme", (root.dataset.theme ?? system) === "dark" ? "light" : "dark");
  });
  for (const [id, enhance] of Object.entries({ setup: setUp, filters, mark: marks, compared })) {
    if (byId(id)) enhance(byId(id));
  }
  addEventListener("keydown", onKey);
  if (document.body.dataset.live) setTimeout(watch, POLL);
});
