// The comparison of several runs: the choices, the charts and the table.

import {byId, element} from "../web/dom.js";
import {count} from "../web/words.js";
import {heading, withMargin} from "./amounts.js";
import {comparisonChart} from "./comparison-charts.js";
import {distributionChart, DISTRIBUTIONS} from "./distribution-chart.js";
import {colours, figure} from "./figure.js";

const MOST_CHARTS = 24;
const MOST_ROWS = 1000;
const MOST_RUN_LINKS = 30;
/** Stands for "no attribute", "every value" and "the main measures" in the choices. */
const ANY = -1;

function choice(name, label, options, chosen = ANY) {
  const select = element("select", {name}, ...options.map(([value, text]) => element("option", {value}, text)));
  select.value = chosen;
  return element("label", {}, label, select);
}

/** Policies get the colours, and what they are tried on goes along the axis: a number, if there is one. */
function createChoices({attributes, measures, baseline}) {
  const all = d3.range(attributes.length);
  const rank = at => attributes[at].name === "profile" ? 2 : attributes[at].numbers.length ? 0 : 1;
  const ranked = d3.sort(all, rank, at => -attributes[at].values.length);
  const named = all.map(at => [at, attributes[at].name]);
  return [
    choice("measure", "Measure",
      [[ANY, "Main measures"], ...measures.map((it, at) => [at, it.name]), ...Object.entries(DISTRIBUTIONS)]),
    choice("along", "Along", named.length ? named : [[ANY, "Nothing"]], ranked[0]),
    choice("series", "Colour", [[ANY, "Nothing"], ...named], ranked.length > 1 ? ranked.at(-1) : ANY),
    ...attributes.map(({name, values}, at) =>
      choice(`only-${at}`, name, [[ANY, "All"], ...values.map((value, index) => [index, value])])),
    ...baseline
      ? [element("label", {class: "check"}, element("input", {type: "checkbox", name: "change"}),
        `Change from ${baseline}`)]
      : [],
  ];
}

/** Splits settings by the attributes that a chart does not show, but for those that follow from the rest. */
function facets(attributes, settings, inChart) {
  const key = (setting, columns) => JSON.stringify(columns.map(at => setting.values[at]));
  const tellApart = columns => new Set(settings.map(it => key(it, [...inChart, ...columns]))).size === settings.length;
  let rest = d3.range(attributes.length).filter(at => !inChart.includes(at));
  for (const column of rest.toReversed()) {
    if (tellApart(rest.filter(at => at !== column))) rest = rest.filter(at => at !== column);
  }
  return d3.groups(settings, setting => key(setting, rest)).map(([, members]) => ({
    members,
    subtitle: attributes.flatMap(({name}, at) =>
      !inChart.includes(at) && members.every(it => it.values[at] === members[0].values[at])
        ? [`${name}: ${members[0].values[at]}`] : []).join(", "),
  }));
}

/** Returns a function for each chart, which draws it. */
function planCharts(summary, settings, {measure, along, series, field}) {
  const {attributes, measures, binsADecade, baseline} = summary;
  const isDistribution = measure in DISTRIBUTIONS;
  const coloured = series === along || (series === ANY && isDistribution) ? along : series;
  const colour = colours(attributes[coloured]?.values ?? [""]);
  const colourOf = setting => colour(setting.values[coloured] ?? "");
  const legendOf = members => (attributes[coloured]?.values ?? [])
    .filter(value => members.some(it => it.values[coloured] === value)).map(value => [value, colour(value)]);
  if (isDistribution) {
    return facets(attributes, settings.filter(it => it[measure].length), [coloured]).map(({members, subtitle}) => () =>
      distributionChart({field: measure, subtitle, legend: legendOf(members), binsADecade,
        curves: members.map(setting => ({colour: colourOf(setting), counts: setting[measure]}))}));
  }
  const chosen = Number(measure) === ANY ? d3.range(measures.length).filter(at => measures[at].isMain)
    : [Number(measure)];
  return chosen.flatMap(at => {
    const known = settings.filter(setting => setting[field][at].length);
    return facets(attributes, known, [along, series]).map(({members, subtitle}) => () => comparisonChart({
      title: measures[at].name + (field === "changes" ? `, change from ${baseline}` : ""),
      subtitle,
      legend: legendOf(members),
      unit: field === "changes" ? "%" : measures[at].unit,
      along: attributes[along] ?? {name: "", values: ["All runs"], numbers: []},
      span: known.map(setting => setting[field][at]),
      points: d3.sort(members, it => colour.domain().indexOf(it.values[coloured])).map(setting => ({
        x: setting.values[along] ?? "All runs",
        series: series === along ? undefined : setting.values[series],
        colour: colourOf(setting),
        estimate: setting[field][at],
      })),
    }));
  });
}

function runLinks(summary, setting) {
  const label = run => summary.runs[run].attributes.find(([name]) => name === summary.over)?.[1] ?? "Open";
  if (!summary.runs[0].attributes || setting.runs.length > MOST_RUN_LINKS) return [setting.runs.length];
  return d3.sort(setting.runs, run => Number(label(run)))
    .map(run => element("a", {href: `#run-${run}`, title: summary.runs[run].name}, label(run)));
}

function drawTable(summary, settings, field, order) {
  const columns = [
    ...summary.attributes.map(({name, values}, at) =>
      ({name, cell: it => [it.values[at]], key: it => values.indexOf(it.values[at])})),
    {name: "Runs", cell: it => runLinks(summary, it), key: it => it.runs.length},
    ...summary.measures.map((measure, at) => ({
      name: heading(field === "changes" ? {...measure, unit: "% change"} : measure),
      style: "number",
      cell: it => [withMargin(it[field][at])],
      key: it => it[field][at][0],
    })),
  ];
  const rows = order ? d3.sort(settings, setting => order.sign * columns[order.column].key(setting)) : settings;
  const header = ({name, style = ""}, at) => element("th",
    {class: style, ...order?.column === at && {"aria-sort": order.sign > 0 ? "ascending" : "descending"}},
    element("button", {"data-column": at}, name));
  byId("table").replaceChildren(
    element("thead", {}, element("tr", {}, ...columns.map(header))),
    element("tbody", {}, ...rows.slice(0, MOST_ROWS).map(setting =>
      element("tr", {}, ...columns.map(({cell, style = ""}) => element("td", {class: style}, ...cell(setting)))))));
  byId("table-note").textContent = [
    rows.length > MOST_ROWS && `These are the first ${MOST_ROWS} of ${count(rows.length, "row")}.`,
    !summary.runs[0].attributes
      && "The runs are too large to be shown one by one here. Give haizea-report one data file for its timeline.",
  ].filter(Boolean).join(" ");
}

export function showSweep(summary) {
  const form = byId("choices");
  let order;
  const chosen = name => Number(form.elements[name].value);
  const field = () => form.elements.change?.checked ? "changes" : "estimates";
  const settings = () => summary.settings.filter(setting => summary.attributes.every(({values}, at) =>
    chosen(`only-${at}`) === ANY || values[chosen(`only-${at}`)] === setting.values[at]));

  function redraw() {
    const charts = planCharts(summary, settings(),
      {measure: form.elements.measure.value, along: chosen("along"), series: chosen("series"), field: field()});
    byId("charts").replaceChildren(...charts.slice(0, MOST_CHARTS).map(draw => figure(draw())));
    byId("more-charts").textContent = !charts.length ? "No run has these values and this measure."
      : charts.length <= MOST_CHARTS ? ""
      : `${count(charts.length - MOST_CHARTS, "more chart")} left out: choose a measure or a value.`;
    drawTable(summary, settings(), field(), order);
  }

  form.append(...createChoices(summary));
  form.addEventListener("input", redraw);
  byId("table").addEventListener("click", ({target: {dataset}}) => {
    if (!dataset.column) return;
    const column = Number(dataset.column);
    order = {column, sign: order?.column === column ? -order.sign : 1};
    drawTable(summary, settings(), field(), order);
    byId("table").querySelector(`[data-column="${column}"]`).focus();
  });
  byId("sweep").hidden = byId("settings").hidden = false;
  redraw();
}
