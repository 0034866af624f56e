// The player as a Streamlit component, and all script that relies on Streamlit's internals.
// The top level runs once for each tab. See also streamlit.css and ui/shell/workarounds.py.

const find = (selector) => document.querySelector(selector);
const presentSwitch = () => find('input[aria-label="Present"]:checked');
const mainBlock = () => find('[data-testid="stMainBlockContainer"]');

// Streamlit's own copy of Plotly is out of a component's reach.
const plotlyLoaded = new Promise((onload, onerror) => html("script", document.head, { src: "player/plotly.js", onload, onerror }));

// What a player asks of the page around it.
const host = {
  scrolled: () => find('[data-testid="stMain"]').scrollTop,
  presenting: () => Boolean(presentSwitch()),
  turn(key) {
    // A question's answer is revealed before the next stop.
    const link = find(key === "PageDown" ? ".st-key-tour details:not([open]) summary, .st-key-tour-next a" : ".st-key-tour-back a");
    link?.click();
    return Boolean(link);
  },
};

addEventListener("keydown", ({ key }) => key === "Escape" && !find('[role="dialog"]') && presentSwitch()?.click(), true);

// A secondary view opens below the window. It is kept in sight as it grows, until the user moves.
let openView;
const showView = new ResizeObserver(() => mainBlock().querySelector('[class*="st-key-"][class*="-view "]')?.scrollIntoView({ behavior: "smooth" }));
function followView() {
  const view = new URLSearchParams(location.search).get("view"), before = openView;
  openView = `${location.pathname} ${view}`;
  if (openView === before) return;
  showView.disconnect();
  if (view) showView.observe(mainBlock());
  else if (!before?.startsWith(`${location.pathname} `)) find('[data-testid="stMain"]').scrollTo(0, 0);
}
for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => showView.disconnect(), { capture: true, passive: true });
addEventListener("popstate", followView);
followView();

// Streamlit adds a history entry whenever a page tidies its link. Only a gesture's first counts.
let gestured = false;
for (const type of ["click", "pointerup", "keydown", "change", "drop"]) addEventListener(type, () => (gestured = true), true);
history.pushState = (...entry) => {
  History.prototype[gestured ? "pushState" : "replaceState"].apply(history, entry);
  gestured = false;
  followView();
};

// A restarted server knows nothing of this tab's downloads until the page has run again.
let rerun;
new MutationObserver(([{ target }]) => target.dataset.testConnectionState === "CONNECTED" && rerun?.())
  .observe(find('[data-testid="stApp"]'), { attributeFilter: ["data-test-connection-state"] });

// A run can send an element only once, so a scene's later panels come in another, before or after it.
const players = {}, later = {};
function fill(name) {
  const player = players[name], { checksum, panels } = later[name] ?? {};
  if (!player?.element.isConnected || player.scene.checksum !== checksum || player.scene.filled === panels) return;
  player.scene.filled = panels;
  player.fill(JSON.parse(panels));
}

function play({ name, scene, checksum, height, live, hint }, parent, setTriggerValue) {
  if (!parent.isConnected) return;
  const player = (players[name] = parent.player ??= new Player(parent, host, mainBlock()));
  player.listen(live && ((gesture) => setTriggerValue("gesture", gesture)), hint);
  if (player.scene?.checksum === checksum) return;
  player.set({ ...JSON.parse(scene), checksum, id: (player.scene?.id ?? 0) + 1 }, height);
  fill(name);
}

// This runs again whenever the data or the theme changes.
export default function ({ data, parentElement, setTriggerValue }) {
  if (data.scene) plotlyLoaded.then(() => play(data, parentElement, setTriggerValue));
  else if (data.panels) fill((later[data.name] = data).name);
  else rerun = () => setTriggerValue("reconnect", true);
  // Streamlit also cleans up after a call that newer data overtook, while the component lives on.
  return () => parentElement.isConnected || parentElement.player?.remove();
}
