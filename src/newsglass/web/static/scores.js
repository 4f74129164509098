// The figures of scores. charts.js draws them, and lends its helpers.

const scoreAxis = (look) => ({ ...valueAxis({}, look), tickformat: ".2~f", rangemode: "normal" });

// One closed outline for each run of periods that have an interval.
function ribbon(points) {
  const runs = [[]];
  for (const point of points) point.low === null ? runs.push([]) : runs.at(-1).push(point);
  const outline = (out, back) => runs.flatMap((run) => [...column(run, out), ...column(run, back).reverse(), null]);
  return { x: outline("label", "label"), y: outline("low", "high") };
}

const scoreFigures = {
  band(chart, look) {
    const { points } = chart.series[0];
    const { data, layout } = figures.lines(chart, look);
    const band = { ...ribbon(points), mode: "lines", fill: "toself", opacity: 0.2, hoverinfo: "skip" };
    // The wide interval of a thin period does not set the scale.
    const firm = points.filter((point) => !point.faint && point.low !== null);
    const [low, high] = [Math.min(...column(firm, "low")), Math.max(...column(firm, "high"))];
    const range = firm.length > points.length / 2 ? { range: [low - 0.02, high + 0.02] } : {};
    const line = { ...data[0], y: column(points, "value"), cliponaxis: true };
    return {
      data: [line, { ...band, fillcolor: look.series[0], line: { width: 0 } }],
      layout: { ...layout, yaxis: { ...scoreAxis(look), ...range } },
    };
  },

  histogram(chart, look) {
    const { data, layout } = figures.columns(chart, look);
    const xaxis = { ...scoreAxis(look), type: "linear", showgrid: false, zeroline: false };
    return { data, layout: { ...layout, xaxis, bargap: 0.08 } };
  },

  // Pages show these two as links; they are drawn only for the picture.
  intervals(chart, look) {
    const { points } = chart.series[0];
    const { data, layout } = figures.bars(chart, look);
    const reach = (end) => points.map((point) => Math.abs((point[end] ?? point.value) - point.value));
    const error_x = { array: reach("high"), arrayminus: reach("low"), width: 0, color: look.series[0] };
    return {
      data: [{ ...data[0], type: "scatter", mode: "markers", marker: { color: look.series[0], size: 9 }, error_x }],
      layout: { ...layout, xaxis: scoreAxis(look) },
    };
  },

  heat({ series }, look) {
    const ticks = (labels) => ({ tickvals: [...labels.keys()], ticktext: labels, automargin: true, showgrid: false });
    const cells = (key) => series.map(({ points }) => points.map((point) => (point.faint ? null : point[key])));
    const colorscale = ["lower", "sunken", "higher"].map((name, index) => [index / 2, look.colour(name)]);
    const colours = { zmin: -1, zmax: 1, colorscale, xgap: 2, ygap: 2 };
    const themes = series[0].points.map((point) => lines(shortened(point.label, 40)).map(plain).join("<br>"));
    const sources = series.map(({ name }) => plain(shortened(name, 40)));
    return {
      // Plotly's colour bar needs inline styles, which the content security policy forbids.
      data: [{ type: "heatmap", z: cells("value"), ...colours, showscale: false, texttemplate: "%{z:.2f}" }],
      layout: {
        xaxis: { ...ticks(themes), tickangle: 0, zeroline: false },
        yaxis: { ...ticks(sources), autorange: "reversed", zeroline: false },
      },
    };
  },
};
