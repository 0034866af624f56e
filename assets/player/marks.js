// Marks: SVG shapes whose numbers come from Python, frame by frame. See viz/marks.py.

function svg(tag, parent, attributes = {}) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

// A (frames, items, points) array, broadcast along axes of length 1, and read between frames too.
function channel({ shape: [frames, items, points], bytes }) {
  const data = new Float32Array(bytesOf(bytes).buffer);
  const read = (time, item, point = 0) => {
    const frame = frames > 1 ? Math.floor(time) : 0, part = frames > 1 ? time - frame : 0;
    const at = (frame * items + (items > 1 ? item : 0)) * points + point;
    const step = part && data[at + items * points] - data[at];
    return Number.isFinite(step) ? data[at] + part * step : data[at];
  };
  return Object.assign(read, { moves: frames > 1, points });
}

const pixels = (...numbers) => numbers.map((number) => number.toFixed(1)).join(" ");

// Each shape gives the attributes of one item, or nothing to hide it. `get` reads a channel.
const SHAPES = {
  Dots(mark, get, view) {
    const x = view.x(get("x")), y = view.y(get("y")), r = Math.round(5 * get("size") * view.zoom) / 10; // or arcs would bulge
    if (!Number.isFinite(x + y + r)) return null;
    const d = {
      circle: () => `M${pixels(x - r, y)}a${pixels(r, r)} 0 1 0 ${pixels(2 * r, 0)}a${pixels(r, r)} 0 1 0 ${pixels(-2 * r, 0)}z`,
      diamond: () => `M${pixels(x - r, y, x, y - r, x + r, y, x, y + r)}z`,
      square: () => `M${pixels(x - r, y - r, x + r, y - r, x + r, y + r, x - r, y + r)}z`,
    }[mark.symbol]();
    const stem = mark.stem && get.moved ? `M${pixels(x - 2, y + r, x + 2, y + r, x + 2, view.y(0), x - 2, view.y(0))}z` : "";
    return { d: d + stem, "stroke-width": mark.hollow ? 2.5 * view.zoom : 0 };
  },
  Boxes(mark, get, view) {
    const x = view.x(get("x")), y = view.y(get("y")), x2 = view.x(get("x2")), y2 = view.y(get("y2"));
    if (!Number.isFinite(x + y + x2 + y2)) return null;
    return { d: `M${pixels(x, y, x2, y, x2, y2, x, y2)}z`, "stroke-width": mark.hollow ? 2 * view.zoom : 0 };
  },
  Segments(mark, get, view) {
    const x = view.x(get("x")), y = view.y(get("y")), width = get("width") * view.zoom;
    const across = view.x(get("x2")) - x, down = view.y(get("y2")) - y, length = Math.hypot(across, down);
    if (!(length > 0 && Number.isFinite(length + width))) return null;
    const gap = Math.min(mark.gap * view.zoom, length / 3), end = length - gap;
    const at = (along, right) => {
      const side = right + mark.shift * view.zoom;
      return pixels(x + (along * across - side * down) / length, y + (along * down + side * across) / length);
    };
    if (!mark.arrow) return { d: `M${at(gap, 0)}L${at(end, 0)}`, "stroke-width": width.toFixed(1) };
    // One polygon, so that a faint arrow is no darker where its head meets its shaft.
    const head = Math.min(7 * view.zoom + 1.5 * width, end - gap), neck = end - head, half = width / 2;
    const wing = Math.max(head / 2, half);
    const outline = [[gap, half], [neck, half], [neck, wing], [end, 0], [neck, -wing], [neck, -half], [gap, -half]];
    return { d: `M${outline.map((corner) => at(...corner)).join(" ")}z`, "stroke-width": 0 };
  },
  Curves(mark, get, view) {
    let d = "", pen = "M";
    for (let point = 0; point < mark.read.y.points; point++) {
      const x = view.x(get("x", point)), y = view.y(get("y", point)), finite = Number.isFinite(x + y);
      if (finite) d += pen + pixels(x, y);
      pen = finite ? "L" : "M";
    }
    return { d, "stroke-width": mark.filled ? 0 : get("width") * view.zoom };
  },
  Labels(mark, get, view) {
    const x = view.x(get("x")) + get("dx") * view.zoom, y = view.y(get("y")) - get("dy") * view.zoom;
    return Number.isFinite(x + y) ? { x, y, "font-size": get("size") * view.zoom } : null;
  },
  Cursor(mark, get, view) {
    const x = Math.min(Math.max(view.x(get("x")) || 0, view.left), view.right);
    return { d: `M${pixels(x, view.top, view.right, view.top, view.right, view.bottom, x, view.bottom)}z`,
      "stroke-dasharray": `0 ${pixels(2 * (view.right - x) + view.bottom - view.top, view.bottom - view.top)}` };
  },
};

function paint(mark, color, theme) {
  if (mark.kind === "Cursor") return { fill: theme.paper, "fill-opacity": 0.72, stroke: theme.ink, "pointer-events": "none" };
  if (mark.kind === "Labels") {
    const halo = color === theme.paper || !mark.halo ? {} : { stroke: theme.paper, "stroke-width": 3, "paint-order": "stroke" };
    return { fill: color, "text-anchor": mark.anchor, "dominant-baseline": "central", "stroke-linejoin": "round", ...halo };
  }
  const outline = mark.hollow || (mark.kind === "Curves" && !mark.filled) || (mark.kind === "Segments" && !mark.arrow);
  return { fill: outline ? "none" : color, stroke: color, "stroke-linejoin": "round",
    "stroke-dasharray": mark.dashed ? `${6 * theme.zoom} ${5 * theme.zoom}` : "none" };
}

const TOUCHES = ["clickable", "draggable", "pairable"];

// A thin line is hard to hit, so it gets a wide, unseen twin under all the marks, which is returned.
function makeButton(element, mark, item) {
  element.classList.add("touchable", ...TOUCHES.filter((touch) => mark[touch]));
  if (mark.draggable) Object.assign(element, { home: homeOf(mark, item), stem: mark.stem, ariaRoleDescription: "draggable" });
  Object.assign(element, { tabIndex: 0, role: "button", ariaLabel: mark.tips[item] ?? mark.keys[item] });
  if (mark.kind !== "Segments") return null;
  const reach = svg("path", element.parentNode, { class: "touchable clickable reach", "data-key": mark.keys[item] });
  element.parentNode.prepend(reach);
  return Object.assign(reach, { tip: () => element.tip() });
}

// Adds a mark's items to `parent`. Returns a function that draws them at a time, touching only
// the attributes that changed, and nothing at all for a mark that never moves.
function addMark(mark, parent, theme) {
  mark.read ??= Object.fromEntries(Object.entries(mark.channels).map(([name, packed]) => [name, channel(packed)]));
  if (mark.kind === "Names") return addNames(mark, parent, theme);
  const textByFrame = Array.isArray(mark.text?.[0]);
  const moves = textByFrame || Object.values(mark.read).some((read) => read.moves);
  const touchable = theme.live && TOUCHES.some((touch) => mark[touch]);
  const items = Array.from({ length: mark.items }, (_, item) => {
    const color = theme.recolor(Array.isArray(mark.color) ? mark.color[item] : mark.color);
    const element = svg(mark.kind === "Labels" ? "text" : "path", parent, paint(mark, color, theme));
    if (mark.keys.length) element.dataset.key = mark.keys[item];
    if (mark.keys.length || mark.tips.length) element.classList.add("hoverable");
    return { element, drawn: {}, reach: touchable ? makeButton(element, mark, item) : null };
  });
  let lastMoved;
  return (exactTime, view) => {
    if (!moves && view.moved === lastMoved) return;
    lastMoved = view.moved;
    const time = mark.snap ? Math.floor(exactTime) : exactTime;
    const text = textByFrame ? mark.text[Math.floor(time)] : mark.text;
    items.forEach(({ element, drawn, reach }, item) => {
      const get = reader(mark, time, item, view.moved), opacity = get("opacity");
      const shape = opacity > 0.004 && SHAPES[mark.kind](mark, get, view);
      const label = text && (shape && mark.room ? fitted(text[item], shape["font-size"], view.x(mark.room) - view.x(0), theme.font) : { text: text[item] });
      if (label?.size) shape["font-size"] = label.size;
      const attributes = shape ? { ...shape, opacity: opacity.toFixed(2), display: "inline" } : { display: "none" };
      for (const name in attributes) {
        if (drawn[name] !== attributes[name]) element.setAttribute(name, (drawn[name] = attributes[name]));
      }
      reach?.setAttribute("d", shape?.d ?? "");
      if (label && drawn.text !== label.text) element.textContent = drawn.text = label.text;
      element.tip = () => [mark.tips[item], mark.read.value && Number(get("value").toPrecision(3))].filter((part) => part !== undefined).join(": ");
    });
  };
}
