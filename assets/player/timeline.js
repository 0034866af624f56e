// The timeline: play, pause, step, scrub and speed, by mouse, keyboard or clicker.

const ICONS = {
  Play: "M4 2l10 6-10 6z", Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  "Step back": "M3 3h2v10H3zM13 3v10L6 8z", "Step forward": "M11 3h2v10h-2zM3 3v10l7-5z",
};

class Timeline {
  constructor(parent, draw) {
    Object.assign(this, { draw, time: 0, playing: false });
    this.element = html("div", parent, { className: "timeline" });
    const button = (name, onclick) => {
      const element = html("button", this.element, { onclick, title: name, ariaLabel: name });
      svg("path", svg("svg", element, { viewBox: "0 0 16 16" }), { d: ICONS[name] });
      return element;
    };
    button("Step back", () => this.step(-1));
    this.button = button("Play", () => this.toggle());
    this.button.className = "play";
    button("Step forward", () => this.step(1));
    this.slider = html("input", this.element, { type: "range", ariaLabel: "Frame", oninput: () => this.seek(+this.slider.value) });
    this.speed = html("select", this.element, { ariaLabel: "Speed" });
    for (const speed of [0.25, 0.5, 1, 2, 4]) this.speed.add(new Option(`${speed}×`, speed, speed === 1, speed === 1));
    this.caption = html("output", this.element);
  }

  set(scene, frame) {
    this.scene = scene;
    this.slider.max = this.last = Math.max(scene.captions.length - 1, 0);
    this.element.hidden = !scene.captions.length;
    this.element.classList.toggle("still", !this.last);
    Object.assign(this, { time: Math.min(frame, this.last), wish: null });
    this.caption.textContent = scene.captions[this.time] ?? "";
    this.setPlaying(false);
  }

  show(time) {
    this.time = time;
    this.slider.value = Math.floor(time);
    const caption = this.scene.captions[Math.floor(time)] ?? "";
    if (this.caption.textContent !== caption) this.caption.textContent = caption;
    return this.draw(this.scene.smooth ? time : Math.floor(time));
  }

  setPlaying(playing) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    this.button.title = this.button.ariaLabel = playing ? "Pause" : "Play";
    this.button.querySelector("path").setAttribute("d", ICONS[this.button.title]);
  }

  // While frames are missing, the last thing asked for waits for them.
  hold(held) {
    const { wish } = this;
    this.held = held;
    this.element.classList.toggle("held", held);
    if (held) return;
    this.wish = null;
    wish?.();
  }

  seek(frame) {
    if (this.held) return (this.wish = () => this.seek(frame));
    this.setPlaying(false);
    this.show(Math.min(Math.max(frame, 0), this.last));
  }

  step(frames) {
    this.seek(Math.floor(this.time) + frames);
  }

  toggle() {
    if (this.held) return (this.wish = () => this.toggle());
    if (this.playing) return this.step(0);
    if (this.time >= this.last) this.show(0);
    this.setPlaying(true);
    let before;
    const tick = (now) => {
      const seconds = Math.min((now - (before ?? now)) / 1000, 0.25);
      const time = this.time + (seconds * this.speed.value * this.last) / this.scene.seconds;
      before = now;
      if (time >= this.last) return this.seek(this.last);
      this.show(time);
      this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  goesPast(key) {
    return (key === "PageDown" && this.time >= this.last) || (key === "PageUp" && this.time <= 0);
  }

  // What a key does, if anything. A clicker crosses a long run in ten presses, and starts over.
  action(key) {
    const stride = this.last > 30 ? Math.ceil(this.last / 10) : 1;
    return {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      PageUp: () => this.step(-stride),
      PageDown: () => (this.time >= this.last ? this.seek(0) : this.step(stride)),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
    }[key];
  }
}
