"""A lesson from the first click to a file that plays alone, and an animation as a video."""

import base64

from browsing import DRAWN, PLAYER, downloaded, go_to, serving, settle, visit
from playwright.sync_api import expect

from hedgerow.core import learn_coins
from hedgerow.viz import show

TEXT = r'<img src="x.png"> **kept** costs $\frac{1}{\sqrt{K}}$'
PHONE = {"width": 390, "height": 844}


def add_view(tab, number):
    tab.get_by_role("button", name="Add this view to my lesson").click()
    expect(tab.get_by_text(f"Added as stop {number}.")).to_be_visible()
    settle(tab)
    return tab.locator("p.answer").inner_text()


def enter(tab, field, text, key="Tab"):
    field.fill(text)
    field.press(key)
    settle(tab)


def build(tab, address):
    """Two stops, added in the wrong order. Returns their answers."""
    visit(tab, address, "transport", lesson="twins")
    second = add_view(tab, 1)
    go_to(tab, "Experts")
    first = add_view(tab, 2)
    go_to(tab, "My lesson")
    tab.locator(".st-key-stop-2").get_by_role("button", name="Up").click()
    stop = tab.locator(".st-key-stop-1")
    expect(stop).to_contain_text("Experts")
    stop.get_by_text("Edit").click()
    enter(tab, stop.get_by_label("A question"), "Who wins?")
    enter(tab, stop.get_by_label("Its answer"), "Nobody.")
    enter(tab, stop.get_by_label("Text, with"), TEXT)
    stop.get_by_label("A slider for").fill("rounds")
    tab.get_by_role("option", name="(rounds)").click()
    expect(stop).to_contain_text("its slider needs")
    for value in "20", "50":
        settle(tab)
        stop.get_by_role("combobox").last.fill(value)
        tab.get_by_role("option", name=value, exact=True).click()
    expect(stop).not_to_contain_text("its slider needs")
    tab.keyboard.press("Escape")
    enter(tab, stop.get_by_label("The stop's title"), "Regret")
    expect(stop).to_contain_text("1. Regret")
    return first, second


def test_a_lesson_is_built_kept_loaded_exported_and_played(new_tab, address, tmp_path):
    tab = new_tab()
    with serving() as (earlier, _):
        first, second = build(tab, earlier)
        button = tab.get_by_role("button", name="Download the lesson")
        lesson = downloaded(tab, button, tmp_path / "lesson.toml")

    tab.goto(f"{address}/lesson")
    tab.locator("input[type=file]").set_input_files(lesson)
    tab.get_by_role("button", name="Export as one web page").click()
    talk = downloaded(tab, tab.get_by_role("button", name="talk.html"), tmp_path / "talk.html")
    tab.get_by_role("link", name="Show").first.click()
    banner = tab.locator(".st-key-tour")
    expect(banner).to_contain_text(TEXT.partition("$")[0])
    expect(banner.locator(".katex")).to_be_visible()
    expect(tab.locator("p.answer")).to_have_text(first)
    tab.get_by_text("Present", exact=True).click()
    expect(tab.get_by_test_id("stSidebar")).to_be_hidden()
    settle(tab)
    banner.get_by_role("slider").press("Home")
    tab.wait_for_url("**rounds=20*")
    expect(tab.locator("p.answer")).not_to_have_text(first)
    fewer = tab.locator("p.answer").inner_text()
    tab.close()

    tab, requests = new_tab(offline=True), []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(talk.as_uri())
    tab.wait_for_selector(DRAWN)
    expect(tab.locator("#text")).to_contain_text(TEXT.partition("$")[0])
    expect(tab.locator("#text mfrac")).to_be_visible()
    expect(tab.locator("#result")).to_contain_text(first)
    tab.get_by_label("Rounds").press("Home")
    expect(tab.locator("#result")).to_contain_text(fewer)
    expect(tab.get_by_text("Nobody.")).to_be_hidden()
    tab.get_by_label("Frame").press("End")
    tab.keyboard.press("PageDown")
    expect(tab.get_by_text("Nobody.")).to_be_visible()
    tab.keyboard.press("PageDown")
    expect(tab.locator("#result")).to_contain_text(second)
    tab.reload()
    expect(tab.locator("#result")).to_contain_text(second)

    tab.set_viewport_size(PHONE)
    tab.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
    boxes = [panel.bounding_box() for panel in tab.locator(".panel:visible").all()]
    assert len({box["y"] for box in boxes}) == len(boxes) > 1
    assert {url.partition("#")[0] for url in requests} == {talk.as_uri()}


def test_an_animation_is_recorded_as_a_video(tab, tmp_path):
    show(learn_coins([1, 2, 5, 4] * 50, 5)).save(tmp_path / "coins.html")
    tab.goto((tmp_path / "coins.html").as_uri())
    tab.wait_for_selector(DRAWN)
    tab.get_by_label("Speed").select_option("4")
    video = downloaded(tab, tab.get_by_label("Record a video"), tmp_path / "video")
    assert tab.evaluate(f"{PLAYER}.timeline.time === {PLAYER}.timeline.last")
    first, last = tab.evaluate(FIRST_AND_LAST, base64.b64encode(video.read_bytes()).decode())
    assert first != last
    assert min(len(first), len(last)) > 20_000  # A blank frame packs into far less.


FIRST_AND_LAST = """async (bytes) => {
  const src = URL.createObjectURL(await (await fetch(`data:;base64,${bytes}`)).blob());
  const video = Object.assign(document.createElement("video"), { src, muted: true });
  const canvas = Object.assign(document.createElement("canvas"), { width: 960, height: 540 });
  const pen = canvas.getContext("2d");
  const still = () => (pen.drawImage(video, 0, 0, 960, 540), canvas.toDataURL());
  const after = (event) => new Promise((done) => (video[`on${event}`] = done));
  await after("loadeddata");
  // By seeking, as a busy machine would play past the first frame before anyone looked.
  const frameAt = (seconds) => ((video.currentTime = seconds), after("seeked").then(still));
  const first = await frameAt(0.01);
  // "seeked" can come while the old frame is still up, so the new one is known by its own time.
  await new Promise((shown) => {
    const look = (_, frame) =>
      frame?.mediaTime > 1 ? shown() : video.requestVideoFrameCallback(look);
    look();
    video.currentTime = Math.min(video.duration - 0.5, 1e6); // in the last frame's hold
  });
  return [first, still()];
}"""
