// One panel: a Plotly figure that stays still, and a layer of marks over it.

function html(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function save(href, download) {
  Object.assign(document.createElement("a"), { href, download }).click();
}

class Panel {
  constructor(parent) {
    this.element = html("figure", parent, { className: "panel" });
    this.title = html("figcaption", this.element);
    const stage = html("div", this.element, { className: "stage" });
    this.plot = html("div", stage, { className: "plot" });
    this.layer = svg("svg", stage, { class: "marks" });
    const tools = html("div", this.element, { className: "tools" });
    for (const format of ["SVG", "PNG"]) {
      html("button", tools, { textContent: format, title: `Download as ${format}`, onclick: () => this.download(format) });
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
      const { xaxis: x, yaxis: y } = plot._fullLayout;
      Object.assign(view, {
        x: (value) => x._offset + x.c2p(value), y: (value) => y._offset + y.c2p(value), zoom: theme.zoom,
        left: x._offset, right: x._offset + x._length, top: y._offset, bottom: y._offset + y._length,
      });
      this.layer.replaceChildren();
      // Marks stay inside the axes, with a little room for a dot on the edge; labels are free.
      const room = 9 * theme.zoom, box = [view.left - room, view.top - room, x._length + 2 * room, y._length + 2 * room];
      const inside = svg("svg", this.layer, { x: box[0], y: box[1], width: box[2], height: box[3], viewBox: box.join(" ") });
      const free = (mark) => mark.kind === "Labels" || !x.visible;
      view.marks = this.spec.marks.map((mark) => addMark(mark, free(mark) ? this.layer : inside, theme));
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

  async download(format) {
    const { theme } = this, { width, height } = this.plot._fullLayout, top = 24 * theme.zoom;
    const figure = await Plotly.toImage(this.plot, { format: "svg", imageDataOnly: true, width, height });
    const page = svg("svg", new DocumentFragment(), { width, height: height + top, "font-family": theme.font });
    svg("rect", page, { width: "100%", height: "100%", fill: theme.paper });
    svg("text", page, { x: 4, y: 0.7 * top, fill: theme.ink, "font-size": 0.58 * top, "font-weight": 600 }).textContent = this.spec.title;
    svg("g", page, { transform: `translate(0 ${top})` }).append(
      new DOMParser().parseFromString(figure, "image/svg+xml").documentElement, ...this.layer.cloneNode(true).children);
    const source = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(page))}`;
    const name = this.spec.title.replace(/[^\p{L}\p{N}]+/gu, "-").toLowerCase() || "figure";
    if (format === "SVG") return save(source, `${name}.svg`);
    const image = Object.assign(new Image(), { src: source });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: 3 * image.width, height: 3 * image.height });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    save(canvas.toDataURL(), `${name}.png`);
  }

  remove() {
    this.view = null;
    this.plotting?.then(() => Plotly.purge(this.plot));
    this.element.remove();
  }
}
