// Dragging, removing and pairing marks, by pointer or keyboard. Python hears each finished
// gesture; until it answers, the mark stays where it was put. See viz/gestures.py.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SLOP_PIXELS = 4, STEPS_ACROSS = 100, KEYS_REST_MS = 300;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

class Gestures {
  constructor(player, options) {
    Object.assign(this, { player, places: new Map() });
    const { grid } = player;
    grid.onpointerdown = (event) => this.grab(event);
    grid.ondblclick = ({ target }) => this.remove(target);
    addEventListener("pointermove", (event) => this.drag(event), options);
    addEventListener("pointerup", () => this.release(), options);
    addEventListener("pointercancel", () => this.release(), options);
    grid.addEventListener("touchmove", (event) => this.grabbed && event.preventDefault(), { passive: false });
  }

  // A new scene has its own places, but what is still in the hand stays there.
  reset(moved) {
    const inHand = this.places.get(this.moving);
    this.places.clear();
    for (const key in moved) this.places.set(key, moved[key]);
    if (inHand) this.places.set(this.moving, inHand);
    this.choose();
  }

  // The item under the pointer, or the one with its key: a node's name is as good as the node.
  find(target, kind) {
    const { key } = target.dataset ?? {};
    return key && target.closest(".panel")?.querySelector(`.${kind}[data-key="${CSS.escape(key)}"]`);
  }

  grip(target) {
    const element = this.find(target, "draggable");
    if (!element) return null;
    const { view } = this.player.panels.find((panel) => panel.element.contains(element)), { key } = element.dataset;
    if (!view?.marks) return null;
    const [x, y] = this.places.get(key) ?? element.home;
    return { key, view, x: view.x(x), y: view.y(y), stem: element.stem };
  }

  // A stem may grow past the top of its axis, which then makes room.
  shift({ key, view, x, y, stem }, across, down) {
    const top = stem ? -Infinity : Math.min(view.top, y);
    this.moving = key;
    this.places.set(key, [view.toX(clamp(x + across, view.left, view.right)), view.toY(clamp(y + down, top, view.bottom))]);
    this.player.panels.forEach((panel) => panel.follow(key));
  }

  drop() {
    clearTimeout(this.timer);
    const key = this.moving;
    if (!key) return;
    const [x, y] = this.places.get(key);
    this.moving = null;
    this.player.tell({ kind: "move", key, x, y });
  }

  grab({ target, button, clientX, clientY }) {
    this.drop();
    const grip = button === 0 && this.grip(target);
    Object.assign(this, { grabbed: grip && { ...grip, clientX, clientY }, dragged: false });
  }

  drag({ clientX, clientY }) {
    if (!this.grabbed) return;
    const across = clientX - this.grabbed.clientX, down = clientY - this.grabbed.clientY;
    this.dragged ||= Math.hypot(across, down) > SLOP_PIXELS;
    if (this.dragged) this.shift(this.grabbed, across, down);
  }

  release() {
    if (!this.grabbed) return;
    this.grabbed = null;
    if (this.dragged) document.activeElement.blur(); // The arrow keys go back to the timeline.
    this.drop();
  }

  remove(target) {
    if (!this.find(target, "draggable")) return;
    this.drop();
    this.player.tell({ kind: "remove", key: target.dataset.key });
  }

  choose(element) {
    this.chosen = element?.dataset.key;
    this.player.grid.querySelector(".chosen")?.classList.remove("chosen");
    element?.classList.add("chosen");
  }

  click(target) {
    const { key } = target.dataset, first = this.chosen, pairing = this.find(target, "pairable");
    this.choose(first ? null : pairing);
    if (pairing && first && first !== key) this.player.tell({ kind: "pair", key: first, other: key });
    else if (target.matches(".clickable")) this.player.tell({ kind: "click", key });
  }

  // Whether the key was for the mark in focus. A run of arrow keys is one gesture.
  press({ key, target, shiftKey }) {
    const grip = this.grip(target);
    if (grip && key in ARROWS) {
      const { left, right, top, bottom } = grip.view, [across, down] = ARROWS[key];
      const share = (shiftKey ? 10 : 1) / STEPS_ACROSS;
      if (this.moving !== grip.key) this.drop();
      this.shift(grip, across * share * (right - left), down * share * (bottom - top));
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.drop(), KEYS_REST_MS);
    } else if (grip && (key === "Delete" || key === "Backspace")) this.remove(target);
    else return false;
    return true;
  }
}

// Where a panel's dragged items now are: by key, and by the place that they left, so that
// whatever ended there, such as a node's edges and its name, goes along.
function movedPlaces(marks, places) {
  const moved = new Map();
  for (const mark of marks.filter(({ draggable, read }) => draggable && read)) {
    mark.keys.forEach((key, item) => {
      if (!places.has(key)) return;
      moved.set(key, places.get(key));
      if (!mark.stem) moved.set(homeOf(mark, item).join(), places.get(key));
    });
  }
  return moved;
}

const homeOf = (mark, item) => [mark.read.x(0, item), mark.read.y(0, item)];

// Reads an item's channels, with each of its ends where it was dragged.
function reader(mark, time, item, moved) {
  const read = (name, point) => mark.read[name](time, item, point), ends = {};
  if (!moved.size || mark.kind === "Curves") return read;
  for (const [x, y] of [["x", "y"], ["x2", "y2"]]) {
    const place = mark.read[y] && moved.get(mark.draggable ? mark.keys[item] : [read(x), read(y)].join());
    if (place) [ends[x], ends[y]] = place;
  }
  return Object.assign((name) => ends[name] ?? read(name), { moved: "x" in ends });
}
