// The player as a Streamlit component. This runs again whenever the data or the theme changes.

window.hedgerowPlotly ??= new Promise((onload, onerror) => {
  html("script", document.head, { src: "player/plotly.js", onload, onerror });
});

export default function ({ data, parentElement }) {
  const state = (parentElement.hedgerow ??= { scenes: 0 });
  state.removed = false;
  window.hedgerowPlotly.then(() => {
    if (state.removed) return;
    state.player ??= new Player(parentElement);
    if (state.json === data.scene) return state.player.refreshSoon();
    state.json = data.scene;
    state.player.set({ ...JSON.parse(data.scene), id: ++state.scenes }, data.height);
  });
  return () => {
    state.player?.remove();
    Object.assign(state, { removed: true, player: null, json: null });
  };
}
