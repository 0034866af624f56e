// One panel: a Plotly figure that stays still, and a layer of marks over it.

function html(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

class Panel {
  constructor(parent, places, zoom) {
    this.places = places; // of the items that were dragged, by key
    this.element = html("figure", parent, { className: "panel" });
    this.title = html("figcaption", this.element);
    this.window = html("div", this.element, { className: "window", tabIndex: -1 });
    this.stage = html("div", this.window, { className: "stage" });
    this.plot = html("div", this.stage, { className: "plot" });
    this.layer = svg("svg", this.stage, { class: "marks" });
    const tools = html("div", this.element, { className: "tools" });
    for (const format of ["SVG", "PNG"]) {
      html("button", tools, { textContent: format, title: `Download as ${format}`, onclick: () => exportPanel(this, format) });
    }
    for (const [textContent, way, steps] of [["−", "out", -1], ["+", "in", 1]]) {
      const title = `Zoom ${way}`;
      html("button", tools, { textContent, title, ariaLabel: title, className: `zoom ${way}`, onclick: () => zoom.step(steps, this) });
    }
  }

  set(spec, theme) {
    Object.assign(this, { spec, theme, view: null });
    this.element.style.gridArea = spec.area;
    this.element.classList.toggle("stale", !spec.figure);
    if (spec.figure) this.title.textContent = this.title.title = spec.title;
  }

  // Plotly runs when a panel is first seen at its size, never during playback.
  plotFigure() {
    const { theme, plot } = this;
    const { data, layout } = JSON.parse(theme.recolor(JSON.stringify(this.spec.figure)));
    for (const trace of data) if (trace.line?.width) trace.line.width *= theme.zoom ** 1.5;
    Object.assign(layout, { width: Math.max(plot.clientWidth, 50), height: Math.max(plot.clientHeight, 50) });
    Object.assign(layout.font, { family: theme.font, size: 12 * theme.zoom });
    for (const axis of [layout.xaxis, layout.yaxis]) axis.title.font = { size: 12 * theme.zoom };
    const view = (this.view = {}), plotted = JSON.stringify([data, layout]);
    // New settings often move only the marks.
    if (plotted !== this.plotted) this.plotting = Plotly.react(plot, data, layout, { displayModeBar: false, doubleClick: false });
    this.plotted = plotted;
    return this.plotting.then(() => {
      if (this.view !== view) return;
      Object.assign(view, axesOf(plot), { zoom: theme.zoom, width: layout.width, height: layout.height, enlarged: this.element.matches(".enlarged") });
      this.layer.replaceChildren();
      // Marks stay inside the axes, with a little room for a dot on the edge; labels and handles are free.
      const room = 9 * theme.zoom, x = view.left - room, y = view.top - room;
      const width = view.right + room - x, height = view.bottom + room - y;
      const inside = svg("svg", this.layer, { x, y, width, height, viewBox: [x, y, width, height].join(" ") });
      const free = (mark) => "text" in mark || mark.live || !view.visible;
      const marks = this.spec.marks.filter((mark) => theme.live || !mark.live);
      view.marks = marks.map((mark) => addMark(mark, free(mark) ? this.layer : inside, theme));
      view.moved = movedPlaces(marks, this.places);
      this.draw(this.time);
    });
  }

  draw(time) {
    this.time = time;
    const shown = this.spec.shown[Math.floor(time)];
    this.element.classList.toggle("waiting", !shown);
    if (!shown || !this.spec.figure) return;
    if (!this.view) return this.plotFigure();
    this.view.marks?.forEach((draw) => draw(time, this.view));
  }

  // Draws again if it has the item that is being dragged.
  follow(key) {
    const { view, spec } = this;
    if (!view?.marks) return;
    const moved = movedPlaces(spec.marks, this.places);
    if (!moved.has(key)) return;
    view.moved = moved;
    this.draw(this.time);
  }

  remove() {
    this.view = null;
    this.plotting?.then(() => Plotly.purge(this.plot));
    this.element.remove();
  }
}
