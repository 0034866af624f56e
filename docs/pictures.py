"""Take the home page's and the README's pictures from the running app: `make pictures`."""

from tests.browsing import PLAYER, ROOT, SCREEN, chromium, serving, settle, visit

SETTLING = {"strength": 0.5, "rounds": 500}
# page: its settings, the frame and the panel
CARDS = {
    "experts": ({"states": 3, "steps": 14}, 16, 0),
    "trees": (SETTLING, 55, 0),
    "chordal": ({}, -1, 0),
    "dags": ({}, -1, 0),
    "ask": ({"network": "asia", "target": "cancer", "given": "X-ray:yes"}, -1, 0),
    "claims": ({}, -1, 1),
    "coins": ({}, -1, 0),
    "transport": ({}, 14, 0),
    "topics": ({"truth": "ring", "length": 60, "method": "auto"}, -1, 0),
    "groups": ({}, 3, 0),
    "lab": ({}, -1, 0),
}
# Grey on nothing reads in both themes.
BARE = """
*, .hedgerow-player { background: transparent !important; }
.hedgerow-player { color: #8a8f98 !important; }
.grid { display: block !important; }
.panel { position: absolute !important; width: 400px; height: 270px; visibility: hidden; }
.panel.card { visibility: visible; }
.panel:not(.card), .infolayer, .gridlayer, .panel text { opacity: 0 !important; }
"""


def main() -> None:
    with serving() as (address, _), chromium() as browser:
        tab = browser.new_page(viewport=SCREEN)
        tab.set_default_timeout(120_000)  # A busy machine is slow, not wrong.
        visit(tab, address, "trees", **SETTLING)
        tab.evaluate(f"{PLAYER}.timeline.seek(55)")
        tab.screenshot(path=ROOT / "assets/pictures/readme.png")
        for name, (settings, frame, panel) in CARDS.items():
            visit(tab, address, name, **settings)
            tab.evaluate(f"{PLAYER}.timeline.seek({frame % 1000})")
            card = tab.locator(".panel:not(.waiting)").nth(panel)
            card.evaluate("panel => panel.classList.add('card')")
            tab.add_style_tag(content=BARE)
            tab.evaluate(f"""() => {{
                for (const {{ figure: {{ layout }} }} of {PLAYER}.scene.panels)
                    layout.showlegend = layout.xaxis.visible = layout.yaxis.visible = false;
                {PLAYER}.listen(null, "");  // no handles
                {PLAYER}.look = null;
                {PLAYER}.refresh();
            }}""")
            settle(tab)
            path = ROOT / "assets" / "pictures" / f"{name}.png"
            card.locator(".stage").screenshot(path=path, omit_background=True)


if __name__ == "__main__":
    main()
