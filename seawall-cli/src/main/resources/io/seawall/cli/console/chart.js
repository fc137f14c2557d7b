import { byId } from "./dom.js";
import { locale, moment } from "./words.js";

const HEIGHT = 210;
const SHORTEST_SPAN = 60;
const box = byId("chart");
let plot;
let data = [[], [], [], []];

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Works from the data, as uPlot stretches the range of a single point over years. */
function timeRange() {
  const last = data[0].at(-1) ?? Date.now() / 1000;
  return [Math.min(data[0][0] ?? last, last - SHORTEST_SPAN), last];
}

/** Makes the chart anew, in the present theme and language. Misses lie at the bottom, where a rise shows best. */
export function resetChart() {
  const axis = { stroke: colour("faint"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
  const area = name => ({ stroke: colour(name), fill: `${colour(name)}55`, width: 1.5, points: { show: false } });
  plot?.destroy();
  plot = new uPlot({
    width: box.clientWidth,
    height: HEIGHT,
    padding: [10, 28, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: timeRange },
      y: { range: (chart, least, most) => [0, Math.max(10, most * 1.1)] },
    },
    series: [{}, area("local"), area("redis"), area("missed")],
    bands: [{ series: [1, 2] }, { series: [2, 3] }],
    axes: [
      { ...axis, size: 26, space: 110, values: (chart, ticks) => ticks.map(tick => moment(tick * 1000, { timeStyle: "medium" })) },
      { ...axis, values: (chart, ticks) => ticks.map(tick => tick.toLocaleString(locale(), { notation: "compact" })) },
    ],
  }, data, box);
}

export function drawChart(points) {
  const stacked = height => points.map(({ rate }) => (rate ? height(rate) : null));
  data = [
    points.map(point => point.second),
    stacked(rate => rate.misses + rate.storeHits + rate.localHits),
    stacked(rate => rate.misses + rate.storeHits),
    stacked(rate => rate.misses),
  ];
  plot.setData(data);
}

export function trendLine(rates) {
  const svg = name => document.createElementNS("http://www.w3.org/2000/svg", name);
  const most = Math.max(...rates, 1);
  const line = svg("polyline");
  line.setAttribute("points", rates.map((rate, i) => `${61 - rates.length + i},${19 - 18 * rate / most}`).join(" "));
  const picture = svg("svg");
  picture.setAttribute("viewBox", "0 0 60 20");
  picture.setAttribute("preserveAspectRatio", "none");
  picture.setAttribute("aria-hidden", "true");
  picture.append(line);
  return picture;
}

new ResizeObserver(() => plot?.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);
