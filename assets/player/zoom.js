// Zoom. The first step gives a panel the whole player, and each further one draws it larger, in a
// window that scrolls. Marks and text keep their size, so there is more room between them.

const ZOOM_STEP = 1.6, MOST_ZOOM = 5;
const ZOOM_KEYS = { "+": 1, "=": 1, "-": -1, 0: -Infinity };

class Zoom {
  constructor(player) {
    Object.assign(this, { player, level: 0 });
    player.grid.addEventListener("pointermove", (event) => this.pan(event));
  }

  // By default the panel that is zoomed, in focus or under the pointer, or else the first.
  step(steps, panel = this.panel ?? this.inUse()) {
    if (panel !== this.panel) this.reset();
    const { element, window: pane, stage } = panel, { grid } = this.player;
    if (!this.level) this.filled = element.offsetWidth === grid.clientWidth && (element.offsetHeight === grid.clientHeight || getComputedStyle(grid).display !== "grid");
    const level = clamp(this.level + steps, 0, MOST_ZOOM), scale = level ? ZOOM_STEP ** (level - !this.filled) : 1;
    if (level === this.level) return;
    const across = (pane.scrollLeft + pane.clientWidth / 2) / stage.offsetWidth, down = (pane.scrollTop + pane.clientHeight / 2) / stage.offsetHeight;
    Object.assign(this, { level, panel: level ? panel : null });
    element.classList.toggle("enlarged", level > 0);
    element.classList.toggle("magnified", scale > 1);
    stage.style.width = stage.style.height = `${100 * scale}%`;
    pane.scrollTo(across * stage.offsetWidth - pane.clientWidth / 2, down * stage.offsetHeight - pane.clientHeight / 2);
    if (level) element.scrollIntoView({ block: "nearest" });
    if (scale > 1) pane.focus({ preventScroll: true }); // so that the arrow keys move it
    panel.view = null;
    this.player.draw();
  }

  reset() {
    if (this.panel) this.step(-Infinity);
  }

  inUse() {
    const shown = this.player.panels.filter(({ element }) => !element.matches(".waiting"));
    return [":hover", ":focus-within", "*"].map((state) => shown.find(({ element }) => element.matches(state))).find(Boolean);
  }

  // A finger scrolls the window by itself.
  pan({ buttons, pointerType, movementX, movementY, target }) {
    if (buttons === 1 && pointerType === "mouse" && !this.player.gestures.grabbed) target.closest(".magnified .stage")?.parentNode.scrollBy(-movementX, -movementY);
  }
}
