import { byId, el, fill, request } from "./dom.js";
import { count, span, word } from "./words.js";

const STRATEGIES = ["auto", "plain", "mutex", "refresh-ahead", "logical"];
const keyForm = byId("key-form");
let inspected;

const option = value => Object.assign(el("option", "", value), { value });

/** Returns the seconds in an ISO duration of hours, minutes and seconds. */
const seconds = duration => [...duration.matchAll(/(-?[\d.]+)([HMS])/g)]
    .reduce((sum, [, amount, unit]) => sum + amount * { H: 3600, M: 60, S: 1 }[unit], 0);

/** Runs an action, and shows under a form how it ended. */
export async function report(form, action, doneText = word("done")) {
  const output = form.querySelector("output");
  output.textContent = "";
  try {
    await action();
    output.className = "good";
    output.textContent = doneText;
  } catch (failure) {
    output.className = "bad";
    output.textContent = failure.message;
  }
}

export function offerCaches(caches) {
  for (const select of document.querySelectorAll("select[name=cache]")) {
    const chosen = select.value;
    fill(select, caches.map(option));
    if (caches.includes(chosen)) select.value = chosen;
  }
}

export function inspect(cache, key, withValue = false) {
  keyForm.elements.cache.value = cache;
  keyForm.elements.key.value = key;
  inspected = { cache, key };
  byId("detail").replaceChildren();
  byId("value").hidden = true;
  return report(keyForm, () => refreshDetail(withValue), "");
}

export async function refreshDetail(withValue = false) {
  const asked = inspected;
  if (!asked) return;
  const detail = await request("key", { ...asked, value: withValue ? "yes" : "" });
  if (asked !== inspected) return;
  const { name, layer } = detail.strategySetting;
  const life = detail.age ? ` · ${word("age", span(seconds(detail.age)), span(seconds(detail.timeLeft)))}` : "";
  const rows = {
    entry: word(detail.state) + life,
    heat: word(detail.heat.reason),
    reads: count(detail.heat.readsPerSecond),
    lease: word(detail.lease),
    replicas: detail.replicasWanted ? word("filled", detail.replicasFilled, detail.replicasWanted) : word("noReplicas"),
    strategy: word("setBy", detail.strategy.toLowerCase().replace("_", "-"), name, word(layer ?? "DEFAULT")),
  };
  fill(byId("detail"), Object.entries(rows).flatMap(([label, text]) => [el("dt", "", word(label)), el("dd", "", text)]));
  if (withValue) Object.assign(byId("value"), { textContent: detail.value ?? word("ABSENT"), hidden: false });
}

function submit(event) {
  event.preventDefault();
  const form = event.target;
  const action = event.submitter.value;
  const fields = Object.fromEntries(new FormData(form));
  // An input drops line breaks, which would turn a key chosen in the table into another.
  if (inspected && fields.key === inspected.key.replace(/[\r\n]/g, "")) fields.key = inspected.key;
  if (action === "inspect" || action === "value") {
    inspect(fields.cache, fields.key, action === "value");
    return;
  }
  if (action === "campaign") {
    fields.start += ` ${fields.zone}`;
    fields.end += ` ${fields.zone}`;
  }
  report(form, () => request(action, fields));
}

for (const select of document.querySelectorAll("select[name=strategy]")) select.append(...STRATEGIES.map(option));
for (const form of document.forms) form.addEventListener("submit", submit);
byId("campaign-form").elements.zone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
