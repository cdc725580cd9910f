// Shows the figures that content.py measured for wherever the two sliders stand.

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

const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const highest = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const line = (name, y, color, style = {}) => (
  { name, y, x0: 1, mode: y.length > 1 ? "lines" : "markers", line: { color, width: 3, ...style } }
);

// Shows a part of the page only if there is something to put in it, and says whether there is.
function reveal(id, contents) {
  byId(id).hidden = !contents;
  return Boolean(contents);
}

function chart(id, description, traces, xaxis, yaxis, layout = {}) {
  const { fontSize, fontFamily, color } = getComputedStyle(document.body);
  const axis = { fixedrange: true, automargin: true, zeroline: false };
  byId(id).setAttribute("aria-label", description);
  Plotly.react(id, traces, {
    font: { size: 0.85 * parseFloat(fontSize), family: fontFamily, color },
    margin: { l: 10, r: 10, t: 10, b: 10 },
    legend: { orientation: "h", y: 1, yanchor: "bottom" },
    xaxis: { ...axis, ...xaxis },
    yaxis: { ...axis, ...yaxis },
    ...layout,
  }, { displayModeBar: false, responsive: true });
}

function showFigures(setting, trees) {
  byId("figures").replaceChildren(...lab.figures.map(([label, meaning], n) => {
    const [, number, rest] = setting.steps[trees - 1].figures[n].match(/^([-\d.%]*)(.*)$/);
    const baseline = bagging.steps[trees - 1].figures[n].replace(/ on .*/, "");
    return element("div", "",
      element("dt", "", label),
      element("dd", "value", element("b", "", number), rest),
      element("dd", "", `bagging: ${baseline}`),
      element("dd", "meaning", meaning));
  }));
  reveal("scikit-learn", setting.scikitLearn);
  byId("scikit-learn").textContent =
    `scikit-learn's held-out error with this setting and ${plural(lab.trees, "tree")}: ${setting.scikitLearn}`;
}

function showChallenges(setting, trees) {
  if (!reveal("challenges-card", lab.challenges.length)) return;
  const { met } = setting.steps[trees - 1];
  const items = lab.challenges.map(({ goal }, n) => (
    met[n] ? element("li", "met", `✓ Met: ${goal}`) : element("li", "", `○ Not yet: ${goal}`)
  ));
  const reachable = items.filter((_, n) => lab.challenges[n].reachable);
  byId("challenges").replaceChildren(...reachable);
  reveal("challenges-note", reachable.length < items.length);
  byId("challenges-note").textContent =
    `Left out, because these sliders cannot reach them: ${items.length - reachable.length} of ${items.length}. ` +
    `Write the page again with ${lab.trees < 100 ? "--trees 100" : "another --seed"}.`;
}

// Not a Plotly chart, so that a long name wraps instead of being cut.
function bar(className, share, figure) {
  const fill = element("span", "fill");
  fill.style.setProperty("--share", share);
  return element("div", className, fill, String(figure));
}

const barRow = (name, ...bars) => element("li", "", element("bdi", "", name), element("div", "", ...bars));

function showRoots(setting, trees) {
  const [ours, baseline] = [setting, bagging].map(({ steps }) => steps[trees - 1].roots);
  const rows = lab.rootLabels.map((label, n) => (
    barRow(label, bar("ours", ours[n] / trees, ours[n]), bar("baseline", baseline[n] / trees, baseline[n]))
  ));
  const everUsed = (n) => lab.settings.some(({ steps }) => steps.at(-1).roots[n]);
  byId("roots").replaceChildren(...rows.filter((_, n) => everUsed(n)));
}

function showImportance() {
  if (!reveal("importance-card", lab.importance)) return;
  const { setting, caption, rows } = lab.importance;
  byId("importance-note").textContent = `For ${plural(lab.trees, "tree")} and ${setting}, wherever the sliders are. ${caption}`;
  byId("importance").replaceChildren(...rows.map(([name, share, figure]) => barRow(name, bar("ours", share, figure))));
}

// Axes stay put as the sliders move, so that a change in the picture is a change in the forest.
const allSteps = lab.settings.flatMap((setting) => setting.steps);
const allErrors = allSteps.flatMap((step) => [step.oob ?? step.heldOut, step.heldOut]);
const errorAxis = {
  tickformat: ".0%",
  range: [allErrors.reduce((a, b) => Math.min(a, b)) - 0.01, highest(allErrors) + 0.01],
};
const wholeTicks = (most) => (most < 10 ? { dtick: 1 } : {});
const figure = (step, label) => step.figures[lab.figures.findIndex(([name]) => name === label)];

const marking = (x) => (
  { shapes: [{ type: "line", x0: x, x1: x, yref: "paper", y0: 0, y1: 1, line: { color: GREY, dash: "dot" } }] }
);

function showErrors(setting, trees) {
  const errors = ({ steps }, key) => steps.slice(0, trees).map((step) => step[key]);
  chart("errors", "OOB and held-out error against the number of trees", [
    line("OOB", errors(setting, "oob"), ORANGE, { dash: "dot" }),
    line("held-out", errors(setting, "heldOut"), BLUE),
    line("bagging, held-out", errors(bagging, "heldOut"), GREY, { width: 1.5 }),
  ], { title: { text: "trees" }, range: [0, lab.trees + 1], ...wholeTicks(lab.trees) }, errorAxis);
  const [first, last] = [1, trees].map((count) => figure(setting.steps[count - 1], "Held-out error"));
  byId("errors-note").textContent =
    `Held-out error is ${first} with one tree${trees > 1 ? `, and ${last} with ${trees}` : ""}. ` +
    "OOB error estimates it from the training rows alone.";
}

function showSweep(setting, trees) {
  const { pick, close } = lab.sweeps[trees - 1];
  const picked = lab.settings.find(({ features }) => features === pick);
  const x = lab.settings.map(({ features }) => features);
  const errors = (key) => lab.settings.map(({ steps }) => steps[trees - 1][key]);
  const star = { symbol: "star", size: 16, color: GREEN };
  chart("sweep", "OOB and held-out error against the features per split", [
    { ...line("OOB", errors("oob"), ORANGE, { width: 2 }), x, mode: "lines+markers" },
    { ...line("held-out", errors("heldOut"), BLUE, { width: 1.5 }), x },
    { name: "OOB's pick", x: [pick], y: [picked.steps[trees - 1].oob], mode: "markers", marker: star },
  ], { title: { text: "features per split" }, ...wholeTicks(bagging.features) }, errorAxis, marking(setting.features));
  const skipped = x.length < bagging.features ? ` On data this large only these are tried: ${x.join(", ")}.` : "";
  byId("sweep-note").textContent =
    `With ${plural(trees, "tree")}, OOB error picks ${picked.name.toLowerCase()}. ` +
    `Within noise of it: ${close.length - 1} of the ${plural(x.length - 1, "other setting")}.${skipped}`;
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

function showVariance(setting, trees) {
  if (!reveal("variance-card", bagging.variance)) return;
  const known = lab.settings.filter(({ variance }) => variance);
  const distance = ({ features }) => Math.abs(features - setting.features);
  const nearest = known.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  const { measured, predicted, floor, single, rho } = nearest.variance;
  const top = 1.1 * highest(known.flatMap(({ variance }) => [variance.single, variance.measured[0]]));
  chart("variance", "Measured and predicted variance of the vote against the number of trees", [
    line("formula", predicted, BLUE),
    { name: "measured", y: measured, x0: 1, mode: "markers", marker: { color: ORANGE, size: 8 } },
    line("floor", predicted.map(() => floor), GREEN, { dash: "dash" }),
    line("bagging's floor", predicted.map(() => bagging.variance.floor), GREY, { width: 1.5 }),
  ], { title: { text: "trees, T" }, type: "log", tickvals: [1, 2, 5, 10, 20, 50, 100, 1000] }, { range: [0, top] },
  marking(trees));
  const where = nearest === setting ? "Here" : `At the nearest setting measured, ${nearest.name.toLowerCase()},`;
  byId("variance-note").textContent =
    `${where} σ² = ${single.toFixed(3)} and ρ = ${rho.toFixed(2)}, so the floor is ${floor.toFixed(3)} ` +
    `and T = ${trees} gives ${predicted[trees - 1].toFixed(3)}. All are taken at fixed rows, across ` +
    `${lab.trainingSets} redrawn training sets, so this ρ is not the tree correlation above.`;
}

function branch(node, answer = "", depth = 0) {
  const text = element("bdi", "", node.text); // or a right-to-left name would swap places with its number
  if (!node.sides) return element("li", "leaf", answer, text);
  const sides = node.sides.map((side, n) => branch(side, ["yes: ", "no: "][n], depth + 1));
  const question = element("details", "", element("summary", "", answer, text, node.test), element("ul", "", ...sides));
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
  byId("trees-label").textContent = plural(trees, "tree");
  const parts = [showRegions, showFigures, showChallenges, showRoots, showVariance, showErrors, showSweep, showCorrelations];
  for (const part of parts) part(setting, trees);
}

Object.assign(byId("features"), { max: lab.settings.length - 1, value: lab.start });
Object.assign(byId("trees"), { max: lab.trees, value: 1 });
byId("controls").addEventListener("input", show);
byId("features").addEventListener("input", showTree);
showImportance();
showTree();
show();
