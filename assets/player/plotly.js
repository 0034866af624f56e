// Loads Plotly from the app's own server, once for each tab.

window.hedgerowPlotly ??= new Promise((onload, onerror) => {
  document.head.append(Object.assign(document.createElement("script"), { src: "player/plotly.js", onload, onerror }));
});
