"""What each colour means. They follow Okabe and Ito's palette, and read on light and dark."""

TRUTH = "#00a878"
LEARNED = "#2b8fdc"  # EWA, and any page's main estimate
DRAWN = "#e69500"  # RWM, and anything else drawn at random
BASELINE = "#cc79a7"  # Chow-Liu, or whatever the estimate is compared with
ERROR = "#e0561c"  # a distance, a mistake or a thing refused
EXTRA = "#8f7be8"  # one more rival
MUTED = "#8a8f98"  # data, guides and bounds

# The player swaps these two for the theme's text and background colours.
INK = "#010101"
PAPER = "#fefefe"

SERIES = (LEARNED, DRAWN, BASELINE, EXTRA, ERROR, "#56c4d9", "#a89f1e", MUTED)


def faded(color: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(color[1:])
    return f"rgba({red},{green},{blue},{opacity})"
