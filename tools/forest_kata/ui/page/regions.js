// Draws decision regions, by adding up the boxes into which lab/regions.py divided each tree.
// It runs as one script with page.js, whose helpers it uses.
"use strict";

const CLASS_COLOURS = [
  "#0b62c4", "#c75b00", "#1b6b43", "#8e3fb0", "#c2183c", "#00838f", "#8a7400", "#d6409f", "#6b4226", "#444444",
];
// Shape too, for those who cannot tell the colours apart.
const CLASS_SHAPES = [["circle", "●"], ["x", "✖"], ["triangle-up", "▲"], ["square", "■"], ["diamond", "◆"]];
const shapeOf = (label) => CLASS_SHAPES[label % CLASS_SHAPES.length];

// For each cell, the winning label plus a fraction that grows with its lead.
function winners(trees) {
  const [across, up] = lab.plane.axes;
  const votes = up.centres.map(() => across.centres.map(() => lab.classes.map(() => 0)));
  for (const [left, right, bottom, top, label] of trees.flat()) {
    for (let row = bottom; row < top; row++) {
      for (let column = left; column < right; column++) votes[row][column][label]++;
    }
  }
  return votes.map((row) => row.map((counts) => {
    const [most, second] = [...counts].sort((a, b) => b - a);
    return counts.indexOf(most) + 0.01 + 0.98 * (most - second) / trees.length;
  }));
}

// From the outer edge of the first cell to that of the last.
function extent({ centres }) {
  const half = (centres[1] - centres[0]) / 2;
  return [centres[0] - half, centres.at(-1) + half];
}

function planeAxis(axis) {
  const ticks = axis.yesOrNo ? { tickvals: [0, 1], ticktext: ["no", "yes"] } : { nticks: 5, exponentformat: "none" };
  return { range: extent(axis), showgrid: false, visible: axis.yesOrNo || innerWidth > 600, ...ticks };
}

function showPanel(id, title, trees) {
  const { axes: [across, up], points } = lab.plane;
  const classes = lab.classes.length;
  const place = (axis, share) => extent(axis)[0] * (1 - share) + extent(axis)[1] * share;
  const colorscale = lab.classes.flatMap((_, label) => (
    [[label / classes, "#ffffff"], [(label + 1) / classes, CLASS_COLOURS[label]]]
  ));
  byId(`${id}-title`).textContent = title;
  chart(id, `Decision regions. ${title}`, [{
    type: "heatmap", z: winners(trees), x: across.centres, y: up.centres, zmin: 0, zmax: classes,
    colorscale, opacity: 0.4, showscale: false, hoverinfo: "skip",
  }, {
    mode: "markers", hoverinfo: "skip",
    x: points.map((point) => place(across, point[0])),
    y: points.map((point) => place(up, point[1])),
    marker: {
      size: innerWidth > 600 ? 6 : 3,
      color: points.map((point) => CLASS_COLOURS[point[2]]),
      symbol: points.map((point) => shapeOf(point[2])[0]),
    },
  }], planeAxis(across), planeAxis(up), { showlegend: false, margin: { l: 2, r: 2, t: 2, b: 2 } });
}

function showRegions(setting, trees) {
  if (!reveal("regions-card", lab.plane)) return;
  showPanel("one-tree", "One tree", bagging.boxes.slice(0, 1));
  showPanel("bagged", `Bagging, ${plural(trees, "tree")}`, bagging.boxes.slice(0, trees));
  showPanel("forest", `Forest, ${setting.features} per split`, setting.boxes.slice(0, trees));
  const [across, up] = lab.plane.axes.map((axis) => element("b", "", element("bdi", "", axis.name)));
  const key = lab.classes.flatMap((name, label) => {
    const mark = element("span", "", shapeOf(label)[1]);
    mark.style.color = CLASS_COLOURS[label];
    return [label ? ", " : "", mark, "\u00a0", element("bdi", "", name)];
  });
  byId("regions-note").replaceChildren(
    "Across: ", across, ". Up: ", up, ". The marks are training rows: ", ...key, ". Pale is a close vote. ",
    lab.plane.others ? "The other features are set to typical values. " : "",
    setting === bagging ? "A forest that sees every feature is bagging: move the sliders." : "");
}
