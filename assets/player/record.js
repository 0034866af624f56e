// An animation as a video file, which the browser records as it plays.

const VIDEO = { width: 1920, bitsPerSecond: 8e6, holdMs: 800, frameMs: 1000 / 30 };
const VIDEO_TYPES = ["video/mp4;codecs=avc1", "video/webm"]; // Slides take the first best.
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

function addRecorder(player) {
  const { timeline } = player, button = html("button", new DocumentFragment(), { className: "record" });
  timeline.speed.after(button);
  svg("path", svg("svg", button, { viewBox: "0 0 16 16" }), { d: "M0 3h11v4l5-3v8l-5-3v4H0z" });
  const mark = (on) => Object.assign(button, { on, ariaPressed: on, ariaLabel: "Record a video", title: on ? "Stop recording" : "Record a video" });
  mark(false);
  button.onclick = async () => {
    if (button.on) return mark(false);
    const { scene } = player, take = (button.take = {});
    mark(true);
    await recordVideo(player, () => button.on && button.take === take && player.scene === scene && button.isConnected);
    if (button.take === take) mark(false);
  };
}

// Plays from the start at the chosen speed, and saves the video if it is still `wanted` at the end.
async function recordVideo(player, wanted) {
  const { timeline, scene } = player;
  player.zoom.reset();
  while (wanted() && player.element.ariaBusy === "true") await pause(100);
  const { canvas, paint } = await videoCanvas(player);
  const film = async (time) => {
    await timeline.show(time);
    await Promise.all([paint(), pause(VIDEO.frameMs)]);
  };
  // Fast machine or slow, the clock decides which frame comes next.
  const filmFor = async (ms, timeAt) => {
    const start = performance.now();
    for (let share = 0; share < 1 && wanted(); ) {
      share = Math.min((performance.now() - start) / ms, 1);
      await film(timeAt(share));
    }
  };
  timeline.setPlaying(false);
  await film(0);
  const mimeType = VIDEO_TYPES.find((type) => MediaRecorder.isTypeSupported(type)), chunks = [];
  const recorder = new MediaRecorder(canvas.captureStream(), { mimeType, videoBitsPerSecond: VIDEO.bitsPerSecond });
  recorder.ondataavailable = ({ data }) => chunks.push(data);
  await new Promise((started) => ((recorder.onstart = started), recorder.start(), paint()));
  await filmFor(VIDEO.holdMs, () => 0);
  await filmFor((1000 * scene.seconds) / timeline.speed.value, (share) => share * timeline.last);
  await filmFor(2 * VIDEO.holdMs, () => timeline.last);
  await new Promise((stopped) => ((recorder.onstop = stopped), recorder.stop()));
  if (wanted()) save(URL.createObjectURL(new Blob(chunks, { type: mimeType })), `animation.${mimeType.match(/\/(\w+)/)[1]}`);
}

// A canvas, and a function that paints on it the panels and the caption as they are on screen.
async function videoCanvas({ grid, panels, timeline, theme }) {
  const font = await embeddedFont(theme.font), line = 18 * theme.zoom, margin = 2 * MARGIN;
  const width = grid.clientWidth + 2 * margin, height = grid.clientHeight + 2 * margin + 2 * line;
  const scale = VIDEO.width / Math.max(width, height), even = (size) => 2 * Math.round((scale * size) / 2);
  const canvas = Object.assign(document.createElement("canvas"), { width: even(width), height: even(height) });
  const pen = canvas.getContext("2d");
  pen.scale(canvas.width / width, canvas.height / height);

  async function paint() {
    const corner = grid.getBoundingClientRect(), caption = timeline.caption.textContent;
    const page = svg("svg", new DocumentFragment(), { width, height, "font-family": theme.font });
    svg("style", page).textContent = font;
    svg("rect", page, { width: "100%", height: "100%", fill: theme.paper });
    for (const panel of panels.filter(({ element }) => !element.matches(".waiting"))) {
      const { left, top } = panel.plot.getBoundingClientRect();
      addPanel(page, panel, left - corner.left + margin, top - corner.top + margin);
    }
    const image = Object.assign(new Image(), { src: sourceOf(page) });
    await image.decode();
    pen.drawImage(image, 0, 0, width, height);
    Object.assign(pen, { font: `${14 * theme.zoom}px ${theme.font}`, fillStyle: theme.ink });
    const words = caption.split(" "), rest = [];
    while (words.length > 1 && pen.measureText(words.join(" ")).width > width - 2 * margin) rest.unshift(words.pop());
    [words, rest].forEach((row, index) => pen.fillText(row.join(" "), margin, height - margin - (1 - index) * line, width - 2 * margin));
  }
  return { canvas, paint };
}
