// Draws the map that the server describes, and the table beside it. Builds on charts.js.

const card = document.getElementById("map");
// So many documents are added to both sides of a ratio, so that one in one does not outshine ninety in a hundred.
const FEW = 4;
const LISTED = 100;
const LABELLED = 25;
const whole = new Intl.NumberFormat("en");
const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });
const change = new Intl.NumberFormat("en", { style: "percent", signDisplay: "exceptZero" });

// `value` gives the colour and the order, and `text` is what the table shows.
const measures = {
  count: { heading: "", value: ({ documents }) => Math.log1p(documents), text: () => "" },
  share: {
    heading: "Share",
    value: ({ documents, total }) => documents / (total + FEW),
    text: ({ documents, total }) => percent.format(documents / total),
  },
  growth: {
    heading: "Growth",
    value: ({ documents, previous }) => Math.log2((documents + FEW) / (previous + FEW)),
    text: ({ documents, previous }) => (previous ? change.format(documents / previous - 1) : "new"),
  },
};

function entries(chart, step) {
  const { value, text } = measures[chart.measure];
  return step.counts
    .map(([place, documents, total, previous]) => ({ ...chart.places[place], documents, total, previous }))
    .filter((entry) => (chart.measure === "growth" ? entry.previous !== null : entry.documents))
    .map((entry) => ({ ...entry, value: value(entry), text: text(entry) }))
    .map((entry) => ({ ...entry, tip: tip(chart, entry), link: link(chart, step, entry) }))
    .sort((one, other) => other.value - one.value);
}

function tip({ measure }, { label, documents, total, previous, text }) {
  const amount = `${whole.format(documents)} document${documents === 1 ? "" : "s"}`;
  if (measure === "share") return [label, `${text}: ${amount} of ${whole.format(total)}`];
  return measure === "growth" ? [label, `${amount}, after ${whole.format(previous)}: ${text}`] : [label, amount];
}

function link(chart, step, { id }) {
  const address = new URL(chart.search, location);
  for (const [name, value] of new URLSearchParams(step.dates)) address.searchParams.set(name, value);
  address.searchParams.append(chart.filter, id);
  return address.href;
}

// All periods share one scale, so that a change of colour is a change in the news.
function scale(chart, look) {
  const steps = chart.step.at ? chart.steps.slice(1) : [chart.step];
  const { value } = measures[chart.measure];
  const values = steps.flatMap(({ counts }) =>
    counts.map(([, documents, total, previous]) => Math.abs(value({ documents, total, previous: previous ?? documents }))),
  );
  const top = values.reduce((highest, next) => Math.max(highest, next), 1e-3);
  const [land, accent, warm] = [look.colour("surface"), look.series[0], look.series[5]];
  if (chart.measure === "growth") {
    const colorscale = [[0, accent], [0.5, look.colour("edge")], [1, warm]];
    return { low: -2, high: 2, colorscale, tickvals: [-2, -1, 0, 1, 2], ticktext: ["÷4", "÷2", "same", "×2", "×4"] };
  }
  const colorscale = [[0, blend(accent, land, 0.14)], [1, accent]];
  if (chart.measure === "share") return { low: 0, high: top, colorscale, tickformat: ".2~%" };
  const counts = [1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e6].filter((count) => Math.log1p(count) <= top);
  const shown = counts.length > 5 ? counts.filter((count) => Math.log10(count) % 1 === 0) : counts;
  return { low: 0, high: top, colorscale, tickvals: shown.map(Math.log1p), ticktext: shown.map(whole.format) };
}

function traces(chart, look) {
  const { low, high, colorscale, ...ticks } = scale(chart, look);
  const corner = { x: 0.015, xanchor: "left", y: 0.02, yanchor: "bottom", len: 230, lenmode: "pixels" };
  const colorbar = { ...ticks, ...corner, orientation: "h", thickness: 8, outlinewidth: 0, bgcolor: look.colour("surface") };
  const where = (points) => ({ lat: column(points, "lat"), lon: column(points, "lon") });
  const clickable = (points) => ({ ...tips(points), customdata: column(points, "link") });
  const outlined = new Set(column(chart.shaded.features, "id"));
  const areas = chart.shown.filter(({ id }) => outlined.has(id));
  const points = chart.shown.filter(({ id }) => !outlined.has(id)).reverse();
  const isHeat = chart.level === "town" && chart.measure === "count";
  const sizes = points.map(({ documents, previous }) => Math.min(26, 7 + 2.2 * Math.log2(1 + Math.max(documents, previous))));
  const coloured = { color: column(points, "value"), cmin: low, cmax: high, colorscale, size: sizes, opacity: 0.9 };
  const labelled = chart.level === "town" ? chart.shown.slice(0, LABELLED) : [];
  const under = isHeat
    ? {
        type: "densitymap",
        ...where(points),
        z: column(points, "value"),
        radius: points.map(({ value }) => 14 + (26 * value) / high),
        colorscale: [[0, "rgba(86,180,233,0)"], [0.15, "rgba(86,180,233,0.55)"], [0.5, "#e69f00"], [1, "#d55e00"]],
        hoverinfo: "skip",
        opacity: 0.85,
      }
    : {
        type: "choroplethmap",
        geojson: chart.shaded,
        locations: column(areas, "id"),
        z: column(areas, "value"),
        colorscale,
        marker: { line: { color: look.colour("edge"), width: 0.6 } },
        ...clickable(areas),
      };
  return [
    { ...under, zmin: low, zmax: high, colorbar, showscale: chart.level !== "town" },
    {
      type: "scattermap",
      ...where(points),
      ...clickable(points),
      marker: isHeat
        ? { size: 4, color: look.colour("text"), opacity: 0.55 }
        : { ...coloured, colorbar, showscale: chart.level === "town" },
    },
    {
      type: "scattermap",
      mode: "text",
      ...where(labelled),
      text: column(labelled, "name").map(plain),
      textposition: "top center",
      textfont: { color: look.colour("text"), size: 12, family: "sans-serif" },
      hoverinfo: "skip",
    },
  ];
}

function ground({ countries, regions }, look) {
  const line = (source, colour, width) => ({ id: source, type: "line", source, paint: { "line-color": colour, "line-width": width } });
  return {
    version: 8,
    sources: { countries: { type: "geojson", data: countries }, regions: { type: "geojson", data: regions } },
    layers: [
      { id: "sea", type: "background", paint: { "background-color": look.colour("sunken") } },
      { id: "land", type: "fill", source: "countries", paint: { "fill-color": look.colour("surface") } },
      line("regions", look.colour("line"), 0.8),
      line("countries", look.colour("edge"), 0.9),
    ],
  };
}

// The view holds most of the documents, so that one far place does not shrink all the others.
function firstView(chart, { clientWidth, clientHeight }) {
  const counts = chart.steps[0].counts.map(([place, documents]) => ({ ...chart.places[place], weight: documents }));
  const total = counts.reduce((sum, { weight }) => sum + weight, 0);
  if (!total) return { center: { lat: 30, lon: 20 }, zoom: 0.3 };
  const range = (key) => {
    let before = 0;
    const ordered = counts.toSorted((one, other) => one[key] - other[key]);
    const inner = ordered.filter(({ weight }) => (before += weight) > total * 0.08 && before - weight < total * 0.92);
    return [inner[0][key], inner.at(-1)[key]];
  };
  const projected = (lat) => Math.asinh(Math.tan((Math.max(-80, Math.min(80, lat)) * Math.PI) / 180));
  const [[west, east], [south, north]] = [range("lon"), range("lat").map(projected)];
  const fit = Math.min((clientWidth * 360) / (east - west), (clientHeight * 2 * Math.PI) / (north - south));
  const closest = { town: 6, region: 4, country: 1.8 }[chart.level];
  const center = { lon: (west + east) / 2, lat: (Math.atan(Math.sinh((south + north) / 2)) * 180) / Math.PI };
  return { center, zoom: Math.max(0, Math.min(closest, Math.log2(fit / 512) - 0.45)) };
}

figures.map = (chart, look) => ({
  data: traces(chart, look),
  layout: {
    map: { style: (chart.ground ??= ground(chart, look)), ...chart.view },
    margin: { t: 0, r: 0, b: 0, l: 0 },
    showlegend: false,
    dragmode: "pan",
  },
});

function list({ shown, step, measure }) {
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const row = (entry) => {
    const country = entry.label === entry.name ? "" : element("small", {}, ` ${entry.country ?? ""}`);
    const name = element("a", { href: entry.link, title: entry.tip.join("\n") }, entry.name, country);
    const numbers = [entry.text, whole.format(entry.documents)].map((text) => element("td", { className: "number" }, text));
    return element("tr", {}, element("th", { scope: "row" }, name), ...numbers);
  };
  card.querySelector("caption").textContent = step.label;
  card.querySelector("[data-measure]").replaceChildren(measures[measure].heading || element("span", { className: "unseen" }, "Measure"));
  card.querySelector("tbody").replaceChildren(...shown.slice(0, LISTED).map(row));
  card.querySelector("[data-nothing]").hidden = shown.length > 0;
}

async function fetchOutlines(chart) {
  const fetched = async (query) => (await fetch(chart.outlines + query)).json();
  const codes = [...new Set(column(chart.places, "country"))].filter(Boolean);
  const wanted = { town: codes.slice(0, 4), region: codes, country: [] }[chart.level].toSorted();
  const none = { type: "FeatureCollection", features: [] };
  const query = wanted.map((code) => `&country=${encodeURIComponent(code)}`).join("");
  const [countries, regions] = await Promise.all([fetched(""), query ? fetched(query) : none]);
  return { countries, regions, shaded: { town: none, region: regions, country: countries }[chart.level] };
}

// The period lives in the address, like the filters, and the switches keep it.
function remember({ at }) {
  const changed = (href) => {
    const address = new URL(href);
    at ? address.searchParams.set("at", at) : address.searchParams.delete("at");
    return address.href;
  };
  history.replaceState(null, "", changed(location.href));
  for (const choice of card.querySelectorAll(".switch a")) choice.href = changed(choice.href);
}

function setUpSlider(chart, show) {
  const [slider, play] = ["input", "[data-play]"].map((part) => card.querySelector(`.time ${part}`));
  const at = new URLSearchParams(location.search).get("at") ?? "";
  // Growth needs a period before, and starts at the latest whole one.
  const isGrowth = chart.measure === "growth";
  Object.assign(slider, { min: isGrowth ? 2 : 0, max: chart.steps.length - 1 });
  const asked = chart.steps.findLastIndex((step) => step.at <= at);
  slider.value = asked < 0 && isGrowth ? chart.steps.findLastIndex((step) => !step.partial) : asked;
  const moved = () => {
    slider.ariaValueText = chart.steps[slider.value].label;
    show(chart.steps[slider.value]);
  };
  let timer;
  const setPlaying = (playing) => {
    clearInterval(timer);
    Object.assign(play, { textContent: playing ? "Pause" : "Play" });
    timer = playing && setInterval(advance, 600);
  };
  const advance = () => {
    slider.stepUp();
    moved();
    if (slider.value === slider.max) setPlaying(false);
  };
  play.addEventListener("click", () => {
    if (slider.value === slider.max) slider.value = slider.min;
    setPlaying(!timer);
  });
  slider.addEventListener("input", moved);
  moved();
}

async function drawMap(plot, chart) {
  Object.assign(chart, await fetchOutlines(chart), { view: firstView(chart, plot) });
  const redraw = () => {
    const drawn = figure(chart);
    return Plotly.react(plot, { ...drawn, config: { ...drawn.config, scrollZoom: true } });
  };
  await redraw();
  plot.on("plotly_click", ({ points: [point] }) => location.assign(point.customdata));
  plot.on("plotly_relayout", ({ "map.center": center, "map.zoom": zoom }) => center && (chart.view = { center, zoom }));
  for (const button of card.querySelectorAll("[data-zoom]")) {
    button.addEventListener("click", () => {
      chart.view = { ...chart.view, zoom: Math.max(0, chart.view.zoom + Number(button.dataset.zoom)) };
      redraw();
    });
  }
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    chart.ground = null;
    redraw();
  });
  card.querySelector("[data-picture]").addEventListener("click", () => {
    savePicture({ ...chart, caption: `${chart.caption} · ${chart.step.label} · GeoNames, Natural Earth` });
  });
  return redraw;
}

async function start() {
  const chart = JSON.parse(card.querySelector("script").textContent);
  const plot = card.querySelector(".plot");
  let redraw, drawing, drawn;
  // While the slider is dragged, the map skips the periods that it is too slow for.
  const catchUp = async () => {
    while (redraw && drawn !== chart.step) {
      drawn = chart.step;
      await redraw();
      remember(drawn);
      plot.dataset.drawn = drawn.label;
    }
  };
  setUpSlider(chart, (step) => {
    Object.assign(chart, { step, shown: entries(chart, step) });
    list(chart);
    drawing ??= catchUp().finally(() => (drawing = null));
  });
  if (!document.createElement("canvas").getContext("webgl2")) {
    card.querySelector("[data-undrawn]").hidden = false;
    redraw = () => {};
  } else {
    redraw = await drawMap(plot, chart);
  }
  await catchUp();
}

if (card) start();
