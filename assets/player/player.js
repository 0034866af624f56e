// The player: a grid of panels on one timeline, in the colours of the page around it.

const INK = "#010101", PAPER = "#fefefe"; // As in viz/theme.py.
const SETTLE_MS = 100;

class Player {
  constructor(parent) {
    this.element = html("div", parent, { className: "hedgerow-player" });
    this.element.player = this;
    this.grid = html("div", this.element, { className: "grid" });
    this.tip = html("div", this.element, { className: "tip", hidden: true });
    this.panels = [];
    this.timeline = new Timeline(this.element, (time) => Promise.all(this.panels.map((panel) => panel.draw(time))));
    this.grid.onpointermove = this.grid.onpointerleave = (event) => this.hover(event);
    this.element.ontransitionend = () => this.refreshSoon();
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    addEventListener("keydown", (event) => this.press(event), options);
    addEventListener("pointerdown", () => (this.tabbing = false), options);
    addEventListener("resize", () => this.refreshSoon(), options);
    // The text above, the sidebar and presenter mode all change the room that is left.
    this.observer = new ResizeObserver(() => this.refreshSoon());
    this.observer.observe(this.element);
    this.observer.observe(parent.closest('[data-testid="stMainBlockContainer"]') ?? parent);
  }

  set(scene, height) {
    Object.assign(this, { scene, height, look: null });
    const tracks = (sizes) => sizes.map((size) => `minmax(0, ${size}fr)`).join(" ");
    Object.assign(this.grid.style, {
      gridTemplateAreas: scene.areas, gridTemplateColumns: tracks(scene.columns), gridTemplateRows: tracks(scene.rows),
    });
    while (this.panels.length > scene.panels.length) this.panels.pop().remove();
    while (this.panels.length < scene.panels.length) this.panels.push(new Panel(this.grid));
    this.timeline.set(scene);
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
    const { scene, element, timeline } = this;
    timeline.hold(scene.panels.some((panel) => panel.draft && panel.shown.includes(false)));
    timeline.show(timeline.time).then(() => {
      element.dataset.drawn = scene.id ?? "";
      element.ariaBusy = this.scene.panels.some((panel) => panel.draft);
    });
  }

  // The text above changes just before a new scene comes, and the old one isn't worth plotting again.
  refreshSoon() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.refresh(), this.look ? SETTLE_MS : 0);
  }

  // Plots again if the scene, the size or the theme has changed.
  refresh() {
    const { element } = this;
    if (!element.clientWidth || !this.scene) return;
    const style = getComputedStyle(element);
    const scrolled = (element.closest('[data-testid="stMain"]') ?? document.documentElement).scrollTop;
    const room = innerHeight - element.getBoundingClientRect().top - scrolled - parseFloat(style.getPropertyValue("--below"));
    element.style.height = `${Math.round(this.height ?? Math.max(room, 400))}px`;
    const theme = { ink: style.color, paper: style.backgroundColor, font: style.fontFamily, zoom: +style.getPropertyValue("--zoom") };
    const look = JSON.stringify([theme, element.clientWidth, element.clientHeight]);
    if (look === this.look) return;
    Object.assign(this, { look, theme });
    theme.recolor = (text) => text.replaceAll(INK, theme.ink).replaceAll(PAPER, theme.paper);
    this.panels.forEach((panel, index) => panel.set(this.scene.panels[index], theme));
    this.draw();
  }

  hover({ target, clientX, clientY }) {
    const key = target.dataset?.key, text = target.tip?.();
    if (key !== this.lit) {
      this.lit = key;
      for (const item of this.grid.querySelectorAll("[data-key]")) item.classList.toggle("lit", item.dataset.key === key);
    }
    this.tip.hidden = !text;
    if (!text) return;
    this.tip.textContent = text;
    const box = this.element.getBoundingClientRect();
    const left = Math.min(clientX - box.left + 12, box.width - this.tip.offsetWidth);
    Object.assign(this.tip.style, { left: `${left}px`, top: `${clientY - box.top + 16}px` });
  }

  // Keys go to the animation that fills most of the screen, unless a control needs them.
  press(event) {
    if (event.key === "Tab") this.tabbing = true;
    const action = this.timeline.action(event.key), { target } = event;
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    const editing = target.closest?.('input:not([type="checkbox"]), textarea, select, [role="slider"], [role="listbox"], canvas');
    if (this.tabbing && target.closest?.("button, a, summary, input, select") && target !== this.timeline.slider) return;
    if (editing && !this.element.contains(target)) return;
    const seen = (player) => {
      const { top, bottom } = player.element.getBoundingClientRect();
      return player.timeline.last ? Math.min(bottom, innerHeight) - Math.max(top, 0) : 0;
    };
    const players = [...document.querySelectorAll(".hedgerow-player")].map((element) => element.player);
    if (seen(this) <= 0 || players.some((other) => seen(other) > seen(this))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (target !== document.body) target.blur();
    action();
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
