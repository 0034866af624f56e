// Text that must fit the room on screen, which only the browser can measure. See viz/marks.py.

const SMALLEST_FONT = 9, ENLARGED_FONT = 14, LINE = 1.05, LINE_LETTERS = 12, MOST_LINES = 4;
const SIDES = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];
const LEADS = [0, 11, 24]; // pixels further from its point, when nearer places are taken
const MOST_INK = 0.3, CROWDED_INK = 0.14; // shares of a panel that names may cover
const CROWDED_COST = 8;
const NOTE = 130; // pixels, for the corner that says how many names wait
const HEAD = 22; // pixels from a point, within which an arrow has its head
const COSTS = { edge: 3, hidden: 30, cut: 14, neighbour: 6, lead: 0.7, width: 0.02, line: 0.5 };

const ruler = document.createElement("canvas").getContext("2d");
// In units of the font's size.
function textWidth(text, font) {
  ruler.font = `100px ${font}`;
  return ruler.measureText(text).width / 100;
}

// The text and its size within `room` pixels: smaller if need be, and only then cut, as `shortened` cuts.
function fitted(text, size, room, font) {
  const width = textWidth(text, font), least = Math.min(size, SMALLEST_FONT);
  if (width * least <= room) return { text, size: Math.min(size, room / width) };
  const letters = [...text], kept = Math.max(Math.floor((letters.length * room) / (width * least)) - 2, 1), tail = text.includes("…") ? 0 : Math.floor(kept / 3);
  return { text: `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`, size: least };
}

// A name on one line, on two, and so on, each with lines of about equal length.
function wrappings(name, font) {
  const words = name.match(/[^\s_\-/]*[\s_\-/]*/g), most = Math.min(Math.ceil(name.length / LINE_LETTERS), MOST_LINES);
  return Array.from({ length: Math.max(most, 1) }, (_, breaks) => {
    const lines = [];
    let before = 0;
    for (const word of words) {
      const line = Math.min(Math.floor(((before + word.length / 2) * (breaks + 1)) / name.length), breaks) || 0;
      lines[line] = (lines[line] ?? "") + word;
      before += word.length;
    }
    return { lines: lines.filter(Boolean), width: Math.max(...lines.flat().map((line) => textWidth(line, font))) };
  });
}

// Boxes have a centre, and `across` and `down` from it to their sides.
const overlap = (a, b, room = 0) => Math.abs(a.x - b.x) < a.across + b.across + room && Math.abs(a.y - b.y) < a.down + b.down + room;

// The share of the first `most` pixels from `a` to `b` that lies under a box (Liang and Barsky's clipping).
function hiddenShare(a, b, box, most = Infinity) {
  const part = Math.min(most / Math.hypot(b.x - a.x, b.y - a.y), 1), across = (b.x - a.x) * part || 1e-9, down = (b.y - a.y) * part || 1e-9;
  const x = (box.x - a.x) / across, y = (box.y - a.y) / down, width = box.across / Math.abs(across), height = box.down / Math.abs(down);
  return Math.max(Math.min(x + width, y + height, 1) - Math.max(x - width, y - height, 0), 0);
}

// An edge is lost if most of it is covered, and its direction if either end is.
function harm([a, b], box, care) {
  const share = hiddenShare(a, b, box);
  return share && COSTS.edge + care * (share ** 2 + hiddenShare(a, b, box, HEAD) + hiddenShare(b, a, box, HEAD));
}

// Every box that a name might take round its point.
function* boxesAround(point, forms, size) {
  for (const lead of LEADS) for (const { lines, width, cut } of forms) for (const [right, below] of SIDES) {
    const across = (width * size) / 2 + 1, down = (lines.length * LINE * size) / 2;
    const gap = (point.across + 1 + lead) * (right && below ? 0.75 : 1);
    const corner = { x: point.x + right * gap, y: point.y + below * gap };
    const cost = COSTS.lead * lead + COSTS.width * 2 * across + COSTS.line * lines.length + (right && below ? 1 : 0) + (cut ? COSTS.cut : 0);
    yield { x: corner.x + right * across, y: corner.y + below * down, across, down, lines, size, right, corner, lead, cost };
  }
}

// The clearest box that covers no other name and no other point.
function bestBox(point, forms, size, { points, edges, taken, view, care }) {
  let best;
  for (const box of boxesAround(point, forms, size)) {
    if (box.cost >= best?.cost) continue;
    if (box.x < box.across || box.x + box.across > view.width || box.y - box.down < view.top - 6 || box.y + box.down > view.height) continue;
    const near = points.filter((other) => other !== point && overlap(box, other, 6));
    if (near.some((other) => overlap(box, other)) || taken.some((other) => overlap(box, other, 1))) continue;
    box.cost += COSTS.neighbour * near.length;
    for (const edge of edges) box.cost += harm(edge, box, care);
    if (!(box.cost >= best?.cost)) best = box;
  }
  return best;
}

// All the names, at the largest size that has room for them. In a crowd, only those that stand
// clear, so that the picture still shows. The best connected come first.
function placeAround(mark, points, largest, view, font) {
  const edges = mark.edges.map((ends) => ends.map((end) => points[end])), degrees = points.map(() => 0);
  for (const end of mark.edges.flat()) degrees[end]++;
  const order = [...points.keys()].sort((a, b) => degrees[b] - degrees[a]);
  const cuts = mark.text.map((_, item) => mark.short[item] && !view.enlarged && wrappings(mark.short[item], font));
  let forms = mark.text.map((name, item) => [...wrappings(name, font), ...(cuts[item] || []).map((form) => ({ ...form, cut: true }))]);
  const ink = (item, size) => (forms[item][0].width * LINE * size ** 2) / (view.width * view.height);

  // Null if more than `spare` names are left out, for the corner to tell of.
  function attempt(size, spare, mostInk, mostCost = Infinity, care = 0) {
    const boxes = [], taken = spare ? [{ x: view.width, y: view.height, across: NOTE * view.zoom, down: 10 * view.zoom }] : [];
    let inked = 0;
    for (const item of order) {
      const box = inked < mostInk ? bestBox(points[item], forms[item], size, { points, edges, taken, view, care }) : undefined;
      if (box?.cost <= mostCost) {
        taken.push((boxes[item] = box));
        inked += ink(item, size);
      } else if (!spare--) return null;
    }
    return boxes;
  }

  for (let size = Math.round(largest); size >= SMALLEST_FONT; size--) {
    // Names that step far aside for edges may leave the last ones no room.
    const boxes = attempt(size, 0, MOST_INK, Infinity, COSTS.hidden) ?? attempt(size, 0, MOST_INK);
    if (boxes) return boxes;
  }
  forms = forms.map((every, item) => cuts[item] || every);
  return attempt(SMALLEST_FONT, Math.ceil(order.length / 8), MOST_INK) ?? attempt(SMALLEST_FONT + 1, Infinity, CROWDED_INK, CROWDED_COST);
}

// Each to the right of its point, from the top down; every few, if the rows are too close.
function placeInRows(mark, points, largest, view, font) {
  const pitch = points.length > 1 ? points[1].y - points[0].y : largest, every = Math.ceil((0.9 * SMALLEST_FONT) / pitch);
  const most = Math.min(Math.max(pitch, SMALLEST_FONT), largest);
  return points.map(({ x, y }, item) => {
    const { text, size } = fitted(mark.text[item], most, view.width - x - (every > 1 && y < 22 ? NOTE * view.zoom : 0), font);
    return item % every === 0 && { y, down: (LINE * size) / 2, lines: [text], size, right: 1, corner: { x } };
  });
}

function writeName(text, { lines, size, right, corner, y, down }) {
  text.setAttribute("font-size", size);
  text.setAttribute("text-anchor", ["end", "middle", "start"][right + 1]);
  lines.forEach((line, row) => (svg("tspan", text, { x: corner.x, y: y - down + (row + 0.5) * LINE * size }).textContent = line));
}

// Like `addMark`. Names are placed once for each plot; a dragged one only goes along with its point.
function addNames(mark, parent, theme) {
  const group = svg("g", parent, paint({ kind: "Labels", halo: true, anchor: "middle" }, theme.ink, theme));
  const leads = svg("path", group, { stroke: theme.ink, "stroke-width": 0.7, opacity: 0.5 });
  const texts = mark.text.map((name, item) => Object.assign(svg("text", group, { class: "name hoverable", "data-key": mark.keys[item] }), { tip: () => name }));

  function place(points, view) {
    const largest = Math.max((view.enlarged ? ENLARGED_FONT : mark.read.size(0, 0)) * view.zoom, SMALLEST_FONT);
    const boxes = (mark.rows ? placeInRows : placeAround)(mark, points, largest, view, theme.font);
    boxes.forEach((box, item) => box && writeName(texts[item], box));
    const unnamed = texts.length - boxes.filter(Boolean).length, corner = { x: view.width - 2, y: mark.rows ? 12 : view.height - 4 };
    const note = svg("text", group, { ...corner, class: "unnamed", "text-anchor": "end", "font-size": 10 * view.zoom, opacity: 0.7 });
    note.textContent = unnamed ? `zoom in for ${unnamed} more name${unnamed > 1 ? "s" : ""}` : "";
    return { points, boxes };
  }

  let lastMoved, placed;
  return (_, view) => {
    if (view.moved === lastMoved) return;
    lastMoved = view.moved;
    const radius = mark.gap * view.zoom, readers = texts.map((_, item) => reader(mark, 0, item, view.moved));
    const points = readers.map((get) => ({ x: view.x(get("x")), y: view.y(get("y")), across: radius, down: radius }));
    placed ??= place(points, view);
    const lines = points.map(({ x, y }, item) => {
      const box = placed.boxes[item], across = x - placed.points[item].x, down = y - placed.points[item].y;
      if (across || down || texts[item].hasAttribute("transform")) texts[item].setAttribute("transform", `translate(${pixels(across, down)})`);
      return box?.lead ? `M${pixels(x, y, box.corner.x + across, box.corner.y + down)}` : "";
    });
    leads.setAttribute("d", lines.join(""));
  };
}
