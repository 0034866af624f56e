// The player as a Streamlit component. This runs again whenever the data or the theme changes.

export default function ({ data, parentElement }) {
  const state = (parentElement.hedgerow ??= { scenes: 0 });
  state.removed = false;
  state.fill ??= () => {
    const later = window.hedgerowLater?.[state.name];
    if (!later || later.checksum !== state.checksum || later.panels === state.filled) return;
    state.player.fill(JSON.parse((state.filled = later.panels)));
  };
  addEventListener("hedgerow-later", state.fill);
  window.hedgerowPlotly.then(() => {
    if (state.removed) return;
    state.player ??= new Player(parentElement);
    if (state.json === data.scene) return state.player.refreshSoon();
    Object.assign(state, { json: data.scene, name: data.name, checksum: data.checksum, filled: null });
    state.player.set({ ...JSON.parse(data.scene), id: ++state.scenes }, data.height);
    state.fill();
  });
  return () => {
    removeEventListener("hedgerow-later", state.fill);
    state.player?.remove();
    Object.assign(state, { removed: true, player: null, json: null, checksum: null });
  };
}
