// Draws the map that the server describes, and the table beside it. Builds on charts.js.

const card = document.getElementById("map");
// So many documents are added to both sides of a ratio, so that one in one does not outshine ninety in a hundred.
const FEW = 4;
// Pixels around the equator at zoom 0.
const WORLD = 512;
const LISTED = 100;
const LABELLED = 25;
const whole = new Intl.NumberFormat(language);
const percent = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1 });
const change = new Intl.NumberFormat(language, { style: "percent", signDisplay: "exceptZero" });
const decimal = new Intl.NumberFormat(language, { minimumFractionDigits: 2, maximumFractionDigits: 2, signDisplay: "negative" });

const projected = (lat) => Math.asinh(Math.tan((Math.max(-85, Math.min(85, lat)) * Math.PI) / 180));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// `value` gives the colour and the order, and `text` is what the table shows.
const measures = {
  count: { heading: "", value: ({ documents }) => Math.log1p(documents), text: () => "" },
  share: {
    heading: gettext("Share"),
    value: ({ documents, total }) => documents / (total + FEW),
    text: ({ documents, total }) => percent.format(documents / total),
  },
  growth: {
    heading: gettext("Growth"),
    value: ({ documents, previous }) => Math.log2((documents + FEW) / (previous + FEW)),
    text: ({ documents, previous }) => (previous ? change.format(documents / previous - 1) : gettext("new")),
  },
  score: { heading: gettext("Score"), value: ({ score }) => score, text: ({ score }) => decimal.format(score) },
};

const named = ([place, documents, total, previous, scored, score, low, high]) => ({ place, documents, total, previous, scored, score, low, high });

function isShown({ measure }, { documents, previous, score }) {
  if (measure === "score") return score !== null;
  return measure === "growth" ? previous !== null : documents > 0;
}

function entries(chart, step) {
  const { value, text } = measures[chart.measure];
  // The highest scores would be those of single documents, so scores stay in the order of documents.
  const rank = chart.measure === "score" ? "documents" : "value";
  return step.counts
    .map(named)
    .map((counts) => ({ ...chart.places[counts.place], ...counts }))
    .filter((entry) => isShown(chart, entry))
    .map((entry) => ({ ...entry, value: value(entry), text: text(entry) }))
    .map((entry) => ({ ...entry, tip: tip(chart, entry), link: link(chart, step, entry) }))
    .sort((one, other) => other[rank] - one[rank]);
}

function tip({ measure }, { label, documents, total, previous, scored, low, high, text }) {
  const line = (name, count) => `${name}: ${whole.format(count)}`;
  const further = {
    count: () => [],
    share: () => [line(gettext("All documents"), total)],
    growth: () => [line(gettext("In the period before"), previous)],
    score: () => [
      ...(scored === documents ? [] : [line(gettext("Documents scored"), scored)]),
      ...(low === null ? [] : [`${gettext("95% interval")}: ${decimal.format(low)} … ${decimal.format(high)}`]),
    ],
  };
  const figure = text ? [`${measures[measure].heading}: ${text}`] : [];
  return [label, ...figure, line(gettext("Documents"), documents), ...further[measure]()];
}

function link(chart, step, { id }) {
  const address = new URL(chart.search, location);
  for (const [name, value] of new URLSearchParams(step.dates)) address.searchParams.set(name, value);
  address.searchParams.append(chart.filter, id);
  return address.href;
}

// All periods share one scale, so that a change of colour is a change in the news.
function scale(chart, look) {
  if (chart.measure === "score") return scoreScale(chart.ends, look);
  const steps = chart.step.at ? chart.steps.slice(1) : [chart.step];
  const { value } = measures[chart.measure];
  const values = steps.flatMap(({ counts }) =>
    counts.map(([, documents, total, previous]) => Math.abs(value({ documents, total, previous: previous ?? documents }))),
  );
  const top = values.reduce((highest, next) => Math.max(highest, next), 1e-3);
  const [land, accent, warm] = [look.colour("surface"), look.series[0], look.series[5]];
  if (chart.measure === "growth") {
    const colorscale = [[0, accent], [0.5, look.colour("edge")], [1, warm]];
    return { low: -2, high: 2, colorscale, tickvals: [-2, -1, 0, 1, 2], ticktext: ["÷4", "÷2", gettext("same"), "×2", "×4"] };
  }
  const colorscale = [[0, blend(accent, land, 0.14)], [1, accent]];
  if (chart.measure === "share") return { low: 0, high: top, colorscale, tickformat: ".2~%" };
  const counts = [1, 3, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e6].filter((count) => Math.log1p(count) <= top);
  const shown = counts.length > 5 ? counts.filter((count) => Math.log10(count) % 1 === 0) : counts;
  return { low: 0, high: top, colorscale, tickvals: shown.map(Math.log1p), ticktext: shown.map(whole.format) };
}

function scoreScale({ least, low, high }, look) {
  const [lower, middle, higher] = ["lower", "edge", "higher"].map(look.colour);
  const colorscale = least < 0 ? [[0, lower], [0.5, middle], [1, higher]] : [[0, middle], [1, higher]];
  const ticktext = [low || least, (least + 1) / 2, high || 1].map((end) => plain(shortened(String(end), 11)));
  return { low: least, high: 1, colorscale, tickvals: [least, (least + 1) / 2, 1], ticktext, ticklabeloverflow: "allow", xpad: 34 };
}

// A city that is a region of its own is too small to see or click, and gets a dot as well.
function isLarge({ geometry }) {
  const eastings = geometry.coordinates.flatMap(([ring]) => column(ring, 0));
  return eastings.some((east) => Math.abs(east - eastings[0]) > 1);
}

function traces(chart, look) {
  const { low, high, colorscale, ...ticks } = scale(chart, look);
  const corner = { x: 0.015, xanchor: "left", y: 0.02, yanchor: "bottom", len: 230, lenmode: "pixels" };
  const colorbar = { ...ticks, ...corner, orientation: "h", thickness: 8, outlinewidth: 0, bgcolor: look.colour("surface") };
  const where = (points) => ({ lat: column(points, "lat"), lon: column(points, "lon") });
  const clickable = (points) => ({ ...tips(points), customdata: column(points, "link") });
  const outlined = new Set(column(chart.shaded.features, "id"));
  const areas = chart.shown.filter(({ id }) => outlined.has(id));
  const visible = new Set(column(chart.shaded.features.filter(isLarge), "id"));
  const points = chart.shown.filter(({ id }) => !visible.has(id)).reverse();
  const isHeat = chart.level === "town" && chart.measure === "count";
  const sizes = points.map(({ documents, previous }) => Math.min(26, 7 + 2.2 * Math.log2(1 + Math.max(documents, previous))));
  const coloured = { color: column(points, "value"), cmin: low, cmax: high, colorscale, size: sizes, opacity: 1 };
  const under = isHeat
    ? {
        type: "densitymap",
        ...where(points),
        z: column(points, "value"),
        radius: points.map(({ value }) => 18 + (30 * value) / high),
        colorscale: [[0, "rgba(86,180,233,0)"], [0.08, "rgba(86,180,233,0.7)"], [0.35, "#e69f00"], [0.75, "#d55e00"], [1, "#d55e00"]],
        hoverinfo: "skip",
        opacity: 0.85,
      }
    : {
        type: "choroplethmap",
        geojson: chart.shaded,
        locations: column(areas, "id"),
        z: column(areas, "value"),
        colorscale,
        marker: { line: { color: look.colour("surface"), width: 0.6 } },
        ...clickable(areas),
      };
  const rims = { size: isHeat ? 0 : sizes.map((size) => size + 2.5), color: look.colour("muted") };
  return [
    { ...under, zmin: low, zmax: high, colorbar, showscale: chart.level !== "town" },
    { type: "scattermap", ...where(points), marker: rims, hoverinfo: "skip" },
    {
      type: "scattermap",
      ...where(points),
      ...clickable(points),
      marker: isHeat
        ? { size: 4, color: look.colour("text"), opacity: 0.55 }
        : { ...coloured, colorbar, showscale: chart.level === "town" },
    },
  ];
}

function ground({ countries, regions }, look) {
  const line = (source, colour, width) => ({ id: source, type: "line", source, paint: { "line-color": colour, "line-width": width } });
  return {
    version: 8,
    sources: { countries: { type: "geojson", data: countries }, regions: { type: "geojson", data: regions } },
    layers: [
      { id: "sea", type: "background", paint: { "background-color": blend(look.series[4], look.colour("sunken"), 0.1) } },
      { id: "land", type: "fill", source: "countries", paint: { "fill-color": look.colour("surface") } },
      line("regions", look.colour("edge"), 0.5),
      line("countries", blend(look.colour("muted"), look.colour("surface"), 0.55), 0.8),
    ],
  };
}

// The map's own labels would need fonts from a server. The strongest places come first, and none covers another.
function label({ shown, view: { center, zoom }, level }, plot) {
  const [perRadian, taken] = [(WORLD * 2 ** zoom) / (2 * Math.PI), []];
  const labels = (level === "town" ? shown.slice(0, LISTED) : []).flatMap(({ name, lat, lon }) => {
    const x = plot.clientWidth / 2 + (perRadian * (((lon - center.lon + 540) % 360) - 180) * Math.PI) / 180;
    const y = plot.clientHeight / 2 - perRadian * (projected(lat) - projected(center.lat));
    const half = 4 * name.length;
    const isInside = x > half && x < plot.clientWidth - half && y > 24 && y < plot.clientHeight;
    if (!isInside || taken.some((other) => Math.abs(other.x - x) < half + other.half && Math.abs(other.y - y) < 22)) return [];
    taken.push({ x, y, half });
    const made = element("span", {}, name);
    Object.assign(made.style, { left: `${x}px`, top: `${y}px` });
    return made;
  });
  card.querySelector(".labels").replaceChildren(...labels.slice(0, LABELLED));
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
  const [[west, east], [south, north]] = [range("lon"), range("lat").map(projected)];
  const fit = Math.min((clientWidth * 360) / (east - west), (clientHeight * 2 * Math.PI) / (north - south));
  const closest = { town: 6, region: 4, country: 1.8 }[chart.level];
  const center = { lon: (west + east) / 2, lat: (Math.atan(Math.sinh((south + north) / 2)) * 180) / Math.PI };
  return { center, zoom: Math.max(0, Math.min(closest, Math.log2(fit / WORLD) - 0.6)) };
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
  const row = (entry) => {
    const country = entry.label === entry.name ? "" : element("small", {}, `\u00a0${entry.country ?? ""}`);
    const name = element("a", { href: entry.link, title: entry.tip.join("\n") }, entry.name, country);
    const numbers = [entry.text, whole.format(entry.documents)].map((text) => element("td", { className: "number" }, text));
    return element("tr", {}, element("th", { scope: "row" }, name), ...numbers);
  };
  card.querySelector("caption").textContent = step.label;
  card.querySelector("[data-measure]").replaceChildren(measures[measure].heading || element("span", { className: "unseen" }, gettext("Measure")));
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
  for (const choice of card.querySelectorAll(".switch a, .panel a:not([download])")) choice.href = changed(choice.href);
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
    Object.assign(play, { textContent: playing ? gettext("Pause") : gettext("Play") });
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
    label(chart, plot);
    return Plotly.react(plot, { ...drawn, config: { ...drawn.config, scrollZoom: true } });
  };
  await redraw();
  plot.on("plotly_click", ({ points: [point] }) => location.assign(point.customdata));
  for (const event of ["plotly_relayouting", "plotly_relayout"]) {
    plot.on(event, ({ "map.center": center, "map.zoom": zoom }) => {
      if (center) chart.view = { center, zoom };
      label(chart, plot);
    });
  }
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
