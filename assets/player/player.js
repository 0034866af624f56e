// The player: a grid of panels on one timeline, in the colours of the page around it.

const INK = "#010101", PAPER = "#fefefe"; // As in viz/theme.py.
const SETTLE_MS = 100;
const TYPING = 'input:not([type="checkbox"], [type="range"]), textarea';

// What a player asks of the page around it. `turn` goes to the next or the last page, if it can.
const ALONE = { scrolled: () => scrollY, presenting: () => false, turn: () => false };

class Player {
  constructor(parent, host = ALONE, surroundings = parent) {
    this.host = host;
    this.element = html("div", parent, { className: "hedgerow-player" });
    this.element.player = this;
    this.hint = html("p", this.element, { className: "hint", hidden: true });
    this.grid = html("div", this.element, { className: "grid" });
    this.tip = html("div", this.element, { className: "tip", hidden: true });
    this.panels = [];
    this.timeline = new Timeline(this.element, (time) => Promise.all(this.panels.map((panel) => panel.draw(time))).then(() => this.hoverAgain()));
    this.zoom = new Zoom(this);
    addRecorder(this);
    this.grid.onpointermove = this.grid.onpointerleave = (event) => this.hover(event);
    this.grid.onclick = ({ target }) => this.gestures.dragged || this.gestures.click(target);
    this.grid.addEventListener("focusin", ({ target }) => this.light(target.dataset.key));
    this.grid.addEventListener("focusout", () => this.light());
    this.element.ontransitionend = () => this.refreshSoon();
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    this.gestures = new Gestures(this, options);
    addEventListener("keydown", (event) => this.press(event), options);
    addEventListener("pointerdown", () => (this.tabbing = false), options);
    addEventListener("resize", () => this.refreshSoon(), options);
    // The text above, the sidebar and presenter mode all change the room that is left.
    this.observer = new ResizeObserver(() => this.refreshSoon());
    this.observer.observe(this.element);
    this.observer.observe(surroundings);
  }

  set(scene, height) {
    if (scene.areas !== this.scene?.areas || scene.panels.length !== this.panels.length) this.zoom.reset();
    Object.assign(this, { scene, height, look: null });
    const tracks = (sizes) => sizes.map((size) => `minmax(0, ${size}fr)`).join(" ");
    Object.assign(this.grid.style, {
      gridTemplateAreas: scene.areas, gridTemplateColumns: tracks(scene.columns), gridTemplateRows: tracks(scene.rows),
    });
    while (this.panels.length > scene.panels.length) this.panels.pop().remove();
    while (this.panels.length < scene.panels.length) this.panels.push(new Panel(this.grid, this.gestures.places, this.zoom));
    // The answer to a gesture keeps the frame, and the last frame stays the last.
    const { time, last } = this.timeline, frame = time < last ? Math.floor(time) : Infinity;
    this.timeline.set(scene, this.touched ? frame : scene.start);
    Object.assign(this, { touched: false, lit: undefined });
    this.gestures.reset(scene.moved);
    this.tip.hidden = true;
    this.refresh();
  }

  // Replaces drafts, by their places. The other panels stay as they are, and playing goes on.
  fill(panels) {
    Object.assign(this.scene.panels, panels);
    if (!this.look) return;
    for (const place in panels) this.panels[place].set(panels[place], this.theme);
    this.draw();
  }

  draw() {
    const { scene, element, timeline } = this, focused = document.activeElement;
    const panel = this.grid.contains(focused) && focused.closest(".panel"), { key } = focused.dataset;
    element.ariaBusy = true;
    timeline.hold(scene.panels.some((panel) => panel.draft && panel.shown.includes(false)));
    timeline.show(timeline.time).then(() => {
      // Marks are made anew, and the keyboard must not lose its place among them.
      if (panel && key && !focused.isConnected) panel.querySelector(`[tabindex][data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
      element.dataset.drawn = scene.id ?? "";
      element.ariaBusy = this.scene.panels.some((panel) => panel.draft);
    });
  }

  // The text above changes just before a new scene comes, and the old one isn't worth plotting again.
  refreshSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = null;
      this.refresh();
    }, this.look ? SETTLE_MS : 0);
  }

  // Plots again if the scene, the size or the theme has changed.
  refresh() {
    const { element } = this;
    if (!element.clientWidth || !this.scene) return;
    const style = getComputedStyle(element);
    const room = innerHeight - element.getBoundingClientRect().top - this.host.scrolled() - parseFloat(style.getPropertyValue("--below"));
    element.style.height = `${Math.round(this.height ?? Math.max(room, 400))}px`;
    const theme = { ink: style.color, paper: style.backgroundColor, font: style.fontFamily, zoom: +style.getPropertyValue("--zoom") };
    const look = JSON.stringify([theme, element.clientWidth, element.clientHeight]);
    if (look === this.look) return;
    Object.assign(this, { look, theme });
    theme.live = Boolean(this.onGesture);
    theme.recolor = (text) => text.replaceAll(INK, theme.ink).replaceAll(PAPER, theme.paper);
    this.panels.forEach((panel, index) => panel.set(this.scene.panels[index], theme));
    this.draw();
  }

  light(key) {
    if (key === this.lit) return;
    this.lit = key;
    for (const item of this.grid.querySelectorAll("[data-key]")) item.classList.toggle("lit", item.dataset.key === key);
  }

  // `onGesture` is the way to Python. Without one, nothing can be touched.
  listen(onGesture, hint) {
    this.onGesture = onGesture;
    Object.assign(this.hint, { textContent: hint, title: hint, hidden: !hint });
  }

  tell(gesture) {
    this.touched = true;
    this.onGesture(gesture);
  }

  // A frame may put something else under a pointer that has not moved.
  hoverAgain() {
    if (!this.tip.hidden) this.hover({ ...this.pointer, target: document.elementFromPoint(this.pointer.clientX, this.pointer.clientY) ?? this.grid });
  }

  hover({ target, clientX, clientY }) {
    this.pointer = { clientX, clientY };
    const text = !this.gestures.moving && target.tip?.();
    this.light(target.dataset?.key);
    this.tip.hidden = !text;
    if (!text) return;
    this.tip.textContent = text;
    const box = this.element.getBoundingClientRect();
    const left = Math.min(clientX - box.left + 12, box.width - this.tip.offsetWidth);
    Object.assign(this.tip.style, { left: `${left}px`, top: `${clientY - box.top + 16}px` });
  }

  press(event) {
    const { key, target } = event, { timeline, host } = this;
    if (key === "Tab") this.tabbing = true;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const action = timeline.action(key), chooses = key === "Enter" || (key === " " && this.neededBy(target, key));
    const onMark = this.grid.contains(target) && target.matches(".touchable");
    if (onMark && chooses) this.gestures.click(target);
    else if (onMark && this.gestures.press(event)) this.tip.hidden = true;
    else if (key in ZOOM_KEYS && !target.closest(TYPING) && this === Player.inUse()) this.zoom.step(ZOOM_KEYS[key]);
    else if (!action || this.neededBy(target, key) || this !== Player.mostInView()) return;
    else if (timeline.goesPast(key) && host.turn(key)) timeline.setPlaying(false);
    else if (timeline.last) action();
    else if (key !== " " || !host.presenting()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (key === " " && !chooses) target.blur(); // or its release would press a button
  }

  // Whether the control in focus keeps a key. Hardly any keeps a clicker's.
  neededBy(target, key) {
    if (target.closest('[role="dialog"], [role="menu"], [role="listbox"], [role="combobox"][aria-expanded="true"], canvas')) return true;
    if (key.startsWith("Page")) return false;
    if (key in ARROWS && target.matches(".magnified .window")) return true;
    if (target === this.timeline.speed) return this.tabbing && key === " ";
    if (target.closest(TYPING)) return true;
    if (key !== " " && target.closest('[type="range"], [role="slider"]')) return !target.closest(".hedgerow-player");
    if (this.host.presenting()) return false;
    if (key === " ") return this.tabbing && target.closest('button, summary, [type="checkbox"], .clickable, .pairable');
    if (target.closest(".hedgerow-player")) return false;
    return this.tabbing && target.closest('[role="radiogroup"], [role="toolbar"]');
  }

  static inUse() {
    return (document.querySelector(".hedgerow-player:hover") ?? document.activeElement.closest(".hedgerow-player"))?.player ?? Player.mostInView();
  }

  // The animation that fills most of the screen, or failing that a still picture.
  static mostInView() {
    const players = [...document.querySelectorAll(".hedgerow-player")].map(({ player }) => {
      const { top, bottom } = player.element.getBoundingClientRect();
      return { player, moves: player.timeline.last > 0, seen: Math.min(bottom, innerHeight) - Math.max(top, 0) };
    });
    return players.sort((a, b) => (b.seen > 0) - (a.seen > 0) || b.moves - a.moves || b.seen - a.seen)[0]?.player;
  }

  remove() {
    this.listening.abort();
    this.observer.disconnect();
    clearTimeout(this.timer);
    this.timeline.setPlaying(false);
    this.panels.forEach((panel) => panel.remove());
    this.element.remove();
  }
}
