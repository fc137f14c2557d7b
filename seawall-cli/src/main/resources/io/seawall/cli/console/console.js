import { drawChart, resetChart, trendLine } from "./chart.js";
import { button, byId, el, fill, request } from "./dom.js";
import { inspect, offerCaches, refreshDetail, report } from "./forms.js";
import { count, locale, moment, span, switchLanguage, word } from "./words.js";

const NO_TRAFFIC = { localHits: 0, storeHits: 0, misses: 0, loads: 0 };
const WORDED_DETAILS = ["TURNED_HOT", "DEGRADED", "RECOVERED"];
const root = document.documentElement;
let state;
let consoleGone = false;

const reads = rate => rate.localHits + rate.storeHits + rate.misses;
const age = time => span((Date.parse(state.fleet.time) - Date.parse(time)) / 1000);

function list(id, emptyId, rows) {
  fill(byId(id).querySelector("tbody") ?? byId(id), rows);
  byId(emptyId).hidden = rows.length > 0;
}

function showHealth() {
  const trouble = consoleGone ? word("consoleGone") : state?.outage && word("redisGone", state.outage);
  const nodes = state?.fleet.nodes ?? [];
  const [name, look] = trouble ? ["disconnected", "bad"]
      : nodes.length === 0 ? ["noNodeRuns", ""]
      : nodes.some(node => node.problems.length > 0) ? ["degraded", "bad"] : ["well", "good"];
  setText(byId("health"), word(name));
  byId("health").className = `pill ${look}`;
  setText(byId("banner"), trouble || "");
  byId("banner").hidden = !trouble;
  document.body.classList.toggle("offline", Boolean(trouble));
}

/** Leaves equal text alone, or a screen reader would announce it every second. */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function showTiles() {
  const rate = state.chart.at(-1)?.rate ?? NO_TRAFFIC;
  const share = part => (reads(rate) ? `${(100 * part / reads(rate)).toFixed(1)}%` : "");
  const tile = (name, value, note = "") =>
    el("div", name, el("dt", "", word(name)), el("dd", "", count(value), el("small", "", note)));
  fill(byId("tiles"), [
    tile("all", reads(rate)),
    tile("local", rate.localHits, share(rate.localHits)),
    tile("redis", rate.storeHits, share(rate.storeHits)),
    tile("missed", rate.misses, share(rate.misses)),
    tile("databaseLoads", rate.loads),
  ]);
}

function keyRow({ heat, trend }) {
  const hot = heat.reason !== "NOT_HOT";
  return el("tr", "",
    el("td", "", button(heat.key, JSON.stringify([heat.cache, heat.key]), () => inspect(heat.cache, heat.key))),
    el("td", "", heat.cache),
    el("td", "number", count(heat.readsPerSecond)),
    el("td", hot ? "hot" : "empty", trendLine(trend)),
    el("td", "", hot ? el("span", "pill hot", word(heat.reason)) : "", " ", el("small", "", heat.since ? age(heat.since) : "")));
}

function nodeRow(node) {
  const problems = node.problems.map(({ kind, detail }) => el("div", "bad", word(kind), " ", el("small", "", detail)));
  const health = problems.length ? problems : [el("span", "good", word("well"))];
  return el("tr", "",
    el("td", "", node.name),
    el("td", "", age(node.startedAt)),
    el("td", "number", count(reads(node.rate))),
    el("td", "number", count(node.rate.loads)),
    el("td", "", ...(consoleGone || state.outage ? [word("unknown")] : health)));
}

function eventRow({ time, kind, source, cache, key, detail }) {
  const wording = kind === "INVALIDATED" && detail === "tag" ? "TAG_INVALIDATED" : kind;
  const text = word(`event.${wording}`, cache, key, WORDED_DETAILS.includes(kind) ? word(detail) : detail);
  const sameDay = new Date(time).toDateString() === new Date().toDateString();
  const byOperator = source.endsWith(")");
  return el("li", "",
    el("time", "", moment(time, { timeStyle: "medium", dateStyle: sameDay ? undefined : "short" })),
    el("span", kind === "DEGRADED" ? "bad" : "", text, " ", el("small", "", byOperator ? source : "")));
}

/** Returns a row with a button that undoes it, and reports under the form that makes such rows. */
function removable(name, text, action, form) {
  const undo = button(word(action), name, () => report(byId(form), () => request(action, { name })));
  undo.className = "change";
  return el("li", "", el("span", "", el("code", "", name), " ", text), undo);
}

function campaignRow({ name, start, end, keys, settings }) {
  const when = time => moment(time, { month: "short", day: "numeric", hour: "numeric", minute: "numeric", timeZoneName: "shortOffset" });
  const changes = Object.entries(settings).map(([setting, value]) => `; ${setting}=${value}`).join("");
  return removable(name, word("campaign", when(start), when(end), count(keys)) + changes, "cancel", "campaign-form");
}

function show() {
  showHealth();
  if (!state) return;
  const { fleet } = state;
  document.title = `Seawall · ${state.namespace}`;
  byId("namespace").textContent = state.namespace;
  byId("read-only").hidden = !state.readOnly;
  document.body.classList.toggle("read-only", state.readOnly);
  showTiles();
  drawChart(state.chart);
  offerCaches(fleet.caches);
  list("keys", "no-keys", fleet.keys.map(keyRow));
  list("nodes", "no-nodes", fleet.nodes.map(nodeRow));
  fill(byId("differences"), fleet.differences.map(({ cache, setting, nodesByValue }) =>
    el("li", "hot", word("differs", setting, cache, Object.keys(nodesByValue).join(" / ")))));
  const events = [...fleet.events, ...state.ownEvents].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  list("timeline", "no-events", events.map(eventRow));
  list("campaigns", "no-campaigns", fleet.campaigns.map(campaignRow));
  list("settings", "no-settings", Object.entries(fleet.settings).sort()
      .map(([name, value]) => removable(name, `= ${value}`, "unset", "strategy-form")));
  // The banner already tells of an outage.
  if (!consoleGone && !state.outage) refreshDetail().catch(() => {});
}

function dress() {
  root.lang = locale();
  root.dataset.theme = localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  for (const element of document.querySelectorAll("[data-word]")) element.textContent = word(element.dataset.word);
  byId("theme").textContent = word(root.dataset.theme === "dark" ? "light" : "dark");
  resetChart();
  show();
}

async function poll() {
  try {
    state = await request("state");
    consoleGone = false;
  } catch {
    consoleGone = true;
  }
  setTimeout(poll, 1000);
  show();
}

byId("language").addEventListener("click", () => {
  switchLanguage();
  dress();
});
byId("theme").addEventListener("click", () => {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  dress();
});
dress();
poll();
