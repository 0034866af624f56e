// An exported lesson: its stops, in one player. See ui/lessons/export.py.

const part = (id) => document.getElementById(id);
const { stops, scenes, plotly } = JSON.parse(part("lesson").textContent);
html("script", document.head, { text: await (await unpacked(plotly)).text() });

let place, asked = 0;
const player = new Player(document.querySelector("main"), { ...ALONE, turn }, document.body);

// A clicker reveals a question's answer before it goes on.
function turn(key) {
  const riddle = part("riddle");
  if (key === "PageDown" && !riddle.hidden && !riddle.open) riddle.open = true;
  else go(place + (key === "PageDown" ? 1 : -1));
  return true;
}

function go(to) {
  if (!stops[to] || to === place) return;
  const stop = stops[(place = to)];
  // A preview or a sandbox may have no address to keep the place in.
  if (location.hash !== `#${to + 1}` && location.protocol !== "about:") location.replace(`#${to + 1}`);
  // Python has escaped these words, and written their formulas as MathML.
  for (const name of ["title", "text", "attempt", "question", "answer"]) part(name).innerHTML = stop[name];
  part("try").hidden = !stop.attempt;
  Object.assign(part("riddle"), { hidden: !stop.question, open: false });
  part("control").hidden = !stop.label;
  part("label").textContent = stop.label;
  Object.assign(part("slider"), { max: stop.views.length - 1, value: stop.start });
  part("contents").selectedIndex = to;
  part("back").disabled = to === 0;
  part("next").disabled = to === stops.length - 1;
  player.zoom.reset();
  scrollTo(0, 0);
  show(stop.views[stop.start], false);
}

async function show(view, keepFrame) {
  const id = ++asked, scene = JSON.parse(await (await unpacked(scenes[view.scene])).text());
  if (id !== asked) return;
  part("value").textContent = part("slider").ariaValueText = view.value;
  part("result").textContent = view.answer;
  part("footnote").textContent = view.footnote;
  part("table").innerHTML = view.table;
  player.touched = keepFrame;
  player.set({ ...scene, id }, null);
}

stops.forEach(({ name }, index) => part("contents").add(new Option(`${index + 1} of ${stops.length}. ${name}`)));
part("contents").onchange = ({ target }) => go(target.selectedIndex);
part("back").onclick = () => go(place - 1);
part("next").onclick = () => go(place + 1);
part("slider").oninput = ({ target }) => show(stops[place].views[target.value], true);
onhashchange = () => go(location.hash.slice(1) - 1);
go(stops[location.hash.slice(1) - 1] ? location.hash.slice(1) - 1 : 0);
