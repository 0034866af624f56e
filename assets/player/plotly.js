// All that relies on Plotly's internals.

// Where a plotted figure puts data, in pixels.
function axesOf(plot) {
  const { xaxis: x, yaxis: y } = plot._fullLayout;
  return {
    x: (value) => x._offset + x.c2p(value), y: (value) => y._offset + y.c2p(value), visible: x.visible,
    toX: (pixel) => x.p2c(pixel - x._offset), toY: (pixel) => y.p2c(pixel - y._offset),
    left: x._offset, right: x._offset + x._length, top: y._offset, bottom: y._offset + y._length,
  };
}

// The figure as it is on screen. Plotly's own export lays it out afresh, away from the marks.
function copyOfFigure(plot) {
  const copy = new DocumentFragment();
  for (const layer of plot.querySelectorAll(".main-svg")) copy.append(...layer.cloneNode(true).children);
  copy.querySelectorAll(".draglayer, .hoverlayer").forEach((layer) => layer.remove());
  copy.querySelectorAll("path").forEach((path) => path.style.removeProperty("vector-effect")); // Lines scale too.
  // A program that ignores the embedded font may need more room for the legend.
  copy.querySelector(".legend .scrollbox")?.removeAttribute("clip-path");
  return copy;
}
