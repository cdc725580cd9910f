// Shows the figures that content.py measured for wherever the two sliders stand.
"use strict";

const byId = (id) => document.getElementById(id);
const lab = JSON.parse(byId("content").textContent);
const bagging = lab.settings.at(-1);
const [GREEN, ORANGE, BLUE, GREY] = ["#1b6b43", "#c75b00", "#0b62c4", "#8d9891"];
const OPEN_LEVELS = 3;

// Strings are appended as text, so names from the data are never read as HTML.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const highest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const line = (name, y, color, style = {}) => (
  { name, y, x0: 1, mode: y.length > 1 ? "lines" : "markers", line: { color, width: 3, ...style } }
);

function chart(id, description, traces, xaxis, yaxis, shapes = []) {
  const { fontSize, fontFamily, color } = getComputedStyle(document.body);
  const axis = { fixedrange: true, automargin: true, zeroline: false };
  byId(id).setAttribute("aria-label", description);
  Plotly.react(id, traces, {
    font: { size: 0.85 * parseFloat(fontSize), family: fontFamily, color },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
    shapes,
  }, { displayModeBar: false, responsive: true });
}

function showFigures(setting, trees) {
  byId("figures").replaceChildren(...lab.figures.map((label, n) => {
    const [, number, rest] = setting.steps[trees - 1].figures[n].match(/^([-\d.%]*)(.*)$/);
    const baseline = bagging.steps[trees - 1].figures[n].replace(/ on .*/, "");
    return element("div", "",
      element("dt", "", label),
      element("dd", "value", element("b", "", number), rest),
      element("dd", "", `bagging: ${baseline}`));
  }));
  byId("scikit-learn").hidden = !setting.scikitLearn;
  byId("scikit-learn").textContent =
    `scikit-learn's held-out error with this setting and ${lab.trees} trees: ${setting.scikitLearn}`;
}

function showChallenges(step) {
  byId("challenges").replaceChildren(...lab.goals.map((goal, n) => (
    step.met[n] ? element("li", "met", `✓ Met: ${goal}`) : element("li", "", `○ Not yet: ${goal}`)
  )));
}

function showRoots(setting, trees) {
  const bars = (name, { steps }, color) => (
    { type: "bar", orientation: "h", name, x: steps[trees - 1].roots, marker: { color } }
  );
  const traces = [bars("this forest", setting, GREEN), bars("bagging", bagging, GREY)];
  const counts = lab.rootLabels.map((label, n) => `${label}: ${traces[0].x[n]}`);
  chart("roots", `Trees with each feature at the root. ${counts.join(", ")}`, traces,
    { title: { text: "trees with this feature at the root" }, range: [0, trees] },
    { tickvals: [...lab.rootLabels.keys()], ticktext: lab.rootLabels, autorange: "reversed" });
}

// Axes stay put as the sliders move, so that a change in the picture is a change in the forest.
const allSteps = lab.settings.flatMap((setting) => setting.steps);
const allErrors = allSteps.flatMap((step) => [step.oob ?? step.heldOut, step.heldOut]);
const errorRange = [0.9 * allErrors.reduce((a, b) => Math.min(a, b)), highest(allErrors) + 0.01];

function showErrors(setting, trees) {
  const errors = ({ steps }, key) => steps.slice(0, trees).map((step) => step[key]);
  chart("errors", "OOB and held-out error against the number of trees", [
    line("OOB", errors(setting, "oob"), ORANGE, { dash: "dot" }),
    line("held-out", errors(setting, "heldOut"), BLUE),
    line("bagging, held-out", errors(bagging, "heldOut"), GREY, { width: 1.5 }),
  ], { title: { text: "trees" }, range: [0, lab.trees + 1] }, { tickformat: ".0%", range: errorRange });
}

function showCorrelations(setting, trees) {
  const z = setting.correlations.slice(0, trees).map((row) => row.slice(0, trees));
  const axis = { title: { text: "tree" }, showgrid: false, constrain: "domain", dtick: z.length > 8 ? 5 : 1 };
  chart("correlations", `Heat map of the correlation between the first ${z.length} trees`, [{
    type: "heatmap", z, x0: 1, y0: 1, zmin: 0, zmax: 1,
    colorscale: [[0, "#fffef2"], [0.25, "#e2f0c4"], [0.5, "#3f9f68"], [1, "#06281a"]],
    colorbar: { thickness: 12 },
    hovertemplate: "trees %{x} and %{y}: %{z:.2f}<extra></extra>",
  }], axis, { ...axis, autorange: "reversed", scaleanchor: "x" });
}

function showVariance({ variance }, trees) {
  byId("variance-card").hidden = !variance;
  if (!variance) return;
  const { measured, predicted, floor, single, rho } = variance;
  const top = 1.1 * highest(lab.settings.flatMap((s) => [s.variance.single, s.variance.measured[0]]));
  chart("variance", "Measured and predicted variance of the vote against the number of trees", [
    line("formula", predicted, BLUE),
    { name: "measured", y: measured, x0: 1, mode: "markers", marker: { color: ORANGE, size: 8 } },
    line("floor", predicted.map(() => floor), GREEN, { dash: "dash" }),
    line("bagging's floor", predicted.map(() => bagging.variance.floor), GREY, { width: 1.5 }),
  ], { title: { text: "trees, T" }, type: "log", tickvals: [1, 2, 5, 10, 20, 50, 100, 1000] }, { range: [0, top] },
  [{ type: "line", x0: trees, x1: trees, y0: 0, y1: top, line: { color: GREY, dash: "dot" } }]);
  byId("variance-note").textContent =
    `Here σ² = ${single.toFixed(3)} and ρ = ${rho.toFixed(2)}, so the floor is ${floor.toFixed(3)} ` +
    `and T = ${trees} gives ${predicted[trees - 1].toFixed(3)}. All are taken at fixed rows, across ` +
    `${lab.trainingSets} redrawn training sets, so this ρ is not the tree correlation above.`;
}

function branch(node, answer = "", depth = 0) {
  if (!node.sides) return element("li", "leaf", answer + node.text);
  const sides = node.sides.map((side, n) => branch(side, ["yes: ", "no: "][n], depth + 1));
  const question = element("details", "", element("summary", "", answer + node.text), element("ul", "", ...sides));
  question.open = depth < OPEN_LEVELS;
  return element("li", "", question);
}

const chosenSetting = () => lab.settings[byId("features").valueAsNumber];
const showTree = () => byId("tree").replaceChildren(branch(chosenSetting().tree));

function show() {
  const setting = chosenSetting();
  const trees = byId("trees").valueAsNumber;
  byId("features-label").textContent = setting.name;
  byId("features").setAttribute("aria-valuetext", setting.name);
  byId("trees-label").textContent = trees === 1 ? "1 tree" : `${trees} trees`;
  showChallenges(setting.steps[trees - 1]);
  for (const part of [showFigures, showRoots, showErrors, showCorrelations, showVariance]) {
    part(setting, trees);
  }
}

Object.assign(byId("features"), { max: lab.settings.length - 1, value: lab.start });
Object.assign(byId("trees"), { max: lab.trees, value: lab.trees });
byId("controls").addEventListener("input", show);
byId("features").addEventListener("input", showTree);
showTree();
show();
