// Draws the charts that the server describes as JSON, in the colours of the style sheet.

// Plotly reads tags and entities in every label, so all text passes through here.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const lines = (text) => text.split(/(?<=,) /).flatMap((part) => part.match(/\S.{0,13}(?=\s|$)|\S+/gu) ?? []);
const column = (points, key) => points.map((point) => point[key]);
const tips = (points) => ({ hoverinfo: "text", hovertext: points.map((point) => point.tip.map(plain).join("<br>")) });
const opacities = (points) => points.map((point) => (point.faint ? 0.25 : 1));

// Plotly knows only English, and the browser knows every language's months and numbers.
// A month beside a day may be in another case, as in «4 мая». That form takes the place of the long name.
const dayMonth = language === "en" ? "%-d %b" : "%-d %B";
if (language !== "en") {
  const named = (options, date) => new Intl.DateTimeFormat(language, { month: "short", ...options }).formatToParts(date);
  const month = (options, index) => named(options, new Date(2001, index)).find(({ type }) => type === "month").value;
  const months = (options) => Array.from({ length: 12 }, (_, index) => month(options, index));
  const parts = new Intl.NumberFormat(language).formatToParts(1e6 + 0.5);
  const [decimal, thousands] = ["decimal", "group"].map((mark) => parts.find(({ type }) => type === mark).value);
  const days = { dayMonth, dayMonthYear: `${dayMonth} %Y` };
  const format = { months: months({ day: "numeric" }), shortMonths: months({}), decimal, thousands, ...days };
  Plotly.register({ moduleType: "locale", name: language, dictionary: {}, format });
  Plotly.setPlotConfig({ locale: language });
}

function theme() {
  const style = getComputedStyle(document.body);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return { font: style.fontFamily, colour, series: colour("series").split(" ") };
}

function blend(colour, base, strength) {
  const channels = (hex) =>
    (hex.length === 4 ? hex.replace(/\w/g, "$&$&") : hex).match(/\w\w/g).map((pair) => parseInt(pair, 16));
  const under = channels(base);
  return `rgb(${channels(colour).map((value, index) => Math.round(value * strength + under[index] * (1 - strength)))})`;
}

function valueAxis(chart, look) {
  const tickformat = chart.shares ? ".2~%" : ",~f";
  return {
    tickformat,
    nticks: 6,
    rangemode: "tozero",
    gridcolor: look.colour("line"),
    zerolinecolor: look.colour("edge"),
    fixedrange: true,
    automargin: true,
    ticklabelstandoff: 8,
  };
}

// A faint point is the share of a handful of documents. It does not set the scale.
function reliableRange({ series }) {
  const points = series.flatMap((line) => line.points);
  const highest = Math.max(
    0,
    ...column(
      points.filter((point) => !point.faint),
      "value",
    ),
  );
  return highest && points.some((point) => point.faint) ? { range: [0, highest * 1.1] } : {};
}

function dateTicks(periods) {
  // With few periods Plotly would put ticks at hours between them.
  if (periods.length < 8) return { tickvals: periods, tickformat: `${dayMonth} %Y` };
  // Over these lengths it would count in weeks, and from a Sunday.
  const week = 7 * 86_400_000;
  const weeks = (new Date(periods.at(-1)) - new Date(periods[0])) / week;
  return weeks >= 3 && weeks < 23 ? { tick0: "2001-01-01", dtick: Math.ceil(weeks / 6) * week } : {};
}

function overTime(chart, look, trace) {
  const periods = column(chart.series[0].points, "label");
  const ticks = dateTicks(periods);
  return {
    data: chart.series.map(({ name, points }, index) => ({
      name: plain(shortened(name, 40)),
      x: column(points, "label"),
      y: column(points, "value"),
      ...tips(points),
      ...trace(look.series[index % look.series.length], points),
    })),
    layout: {
      xaxis: { type: "date", showgrid: false, fixedrange: true, automargin: true, ticklabelstandoff: 6, ...ticks },
      yaxis: { ...valueAxis(chart, look), ...reliableRange(chart) },
      showlegend: chart.series.length > 1,
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
      hovermode: chart.series.length > 1 ? "closest" : "x",
      bargap: periods.length < 4 ? 0.7 : 0.18,
      barcornerradius: 2,
    },
  };
}

const figures = {
  ...scoreFigures,

  columns: (chart, look) =>
    overTime(chart, look, (color, points) => ({ type: "bar", marker: { color, opacity: opacities(points) } })),

  lines: (chart, look) =>
    overTime(chart, look, (color, points) => ({
      type: "scatter",
      y: points.map((point) => (point.faint ? null : point.value)),
      mode: "lines+markers",
      line: { color, width: 2 },
      cliponaxis: false,
      marker: { size: points.length > 60 ? 3 : 5 },
    })),

  // Pages show bars as a list of links; this draws them for the picture.
  bars({ series: [{ points }], ...chart }, look) {
    const rows = points.map((_, index) => index);
    const ticktext = points.map((point) => plain(shortened(point.label, 60)));
    return {
      data: [
        {
          type: "bar",
          orientation: "h",
          y: rows,
          x: column(points, "value"),
          text: column(points, "text").map(plain),
          marker: { color: look.series[0] },
        },
      ],
      layout: {
        xaxis: valueAxis(chart, look),
        yaxis: {
          tickvals: rows,
          ticktext,
          autorange: "reversed",
          automargin: true,
          ticklabelstandoff: 8,
          showgrid: false,
          zeroline: false,
        },
      },
    };
  },

  treemap({ series: [{ points }] }, look) {
    const themes = column(
      points.filter((point) => !point.parent),
      "id",
    );
    const parents = new Set(column(points, "parent"));
    const hue = (point) => look.series[themes.indexOf(point.parent || point.id) % look.series.length];
    return {
      data: [
        {
          type: "treemap",
          ids: column(points, "id"),
          parents: column(points, "parent"),
          labels: points.map((point) =>
            parents.has(point.id) ? plain(point.label) : lines(point.label).map(plain).join("<br>"),
          ),
          values: points.map((point) => (parents.has(point.id) ? 0 : point.value)),
          ...tips(points),
          textinfo: "label",
          textfont: {
            color: look.colour("text"),
            size: 12,
            weight: points.map((point) => (parents.has(point.id) ? 700 : 400)),
          },
          marker: {
            colors: points.map((point) => blend(hue(point), look.colour("surface"), point.parent ? 0.36 : 0.14)),
            line: { color: look.colour("surface"), width: 1 },
            pad: { t: 24, l: 3, r: 3, b: 3 },
            cornerradius: 4,
          },
          tiling: { pad: 2 },
          pathbar: { visible: false },
        },
      ],
      layout: { margin: { t: 0, r: 0, b: 0, l: 0 } },
    };
  },
};

function figure(chart) {
  const look = theme();
  const { data, layout } = figures[chart.kind](chart, look);
  const common = {
    font: { family: look.font, size: 12, color: look.colour("muted") },
    paper_bgcolor: look.colour("surface"),
    plot_bgcolor: look.colour("surface"),
    margin: { t: 8, r: 8, b: 24, l: 8 },
    hoverlabel: {
      bgcolor: look.colour("surface"),
      bordercolor: look.colour("edge"),
      align: "left",
      font: { family: look.font, color: look.colour("text") },
    },
    dragmode: false,
  };
  return {
    data,
    layout: { ...common, ...layout },
    config: { displayModeBar: false, responsive: true, showTips: false },
  };
}

// A picture travels without its page, so it names the corpus and the filters.
function context() {
  const parts = document.querySelectorAll(".corpus summary, .heading nav + h1, .filters .chip");
  const query = document.getElementById("query").defaultValue;
  return [...parts]
    .map((part) => part.textContent.trim())
    .concat(query ? `${gettext("Query")}: ${query}` : [])
    .join(" · ");
}

async function savePicture(chart) {
  const { data, layout } = figure(chart);
  const title = {
    text: plain(chart.title),
    subtitle: { text: plain(`${chart.caption} · ${shortened(context(), 110)}`) },
    x: 0.025,
    y: 0.95,
    font: { size: 18, color: theme().colour("text") },
  };
  const framed = { ...layout, title, margin: { t: layout.showlegend ? 140 : 105, r: 30, b: 40, l: 30 } };
  const href = await Plotly.toImage({ data, layout: framed }, { format: "png", width: 1200, height: 630, scale: 2 });
  Object.assign(document.createElement("a"), { href, download: `${chart.name}.png` }).click();
}

// Left and right step through time, up and down change the line, and Enter opens the documents.
function followKeys(plot, chart) {
  let [curveNumber, pointNumber] = [0, -1];
  const within = (value, items) => Math.max(0, Math.min(value, items.length - 1));
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && pointNumber >= 0) location.assign(chart.series[curveNumber].points[pointNumber].link);
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    if (!step) return;
    event.preventDefault();
    curveNumber = within(curveNumber + step[0], chart.series);
    pointNumber = within(pointNumber + step[1], chart.series[curveNumber].points);
    Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }]);
    document.getElementById("spoken").textContent = chart.series[curveNumber].points[pointNumber].tip.join(", ");
  });
  plot.addEventListener("blur", () => Plotly.Fx.unhover(plot));
}

async function draw(plot, chart) {
  await Plotly.newPlot(plot, figure(chart));
  plot.on(
    chart.kind === "treemap" ? "plotly_treemapclick" : "plotly_click",
    ({ points: [{ curveNumber, pointNumber }] }) => {
      const point = chart.series[curveNumber]?.points[pointNumber];
      if (point) location.assign(point.link);
      return false;
    },
  );
  if (chart.kind !== "treemap") followKeys(plot, chart);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => Plotly.react(plot, figure(chart)));
}

for (const card of document.querySelectorAll("[data-chart]")) {
  const chart = JSON.parse(card.querySelector("script").textContent);
  const plot = card.querySelector(".plot");
  if (plot) draw(plot, chart);
  card.querySelector("[data-picture]").addEventListener("click", () => savePicture(chart));
}
