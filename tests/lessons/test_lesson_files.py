import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from hedgerow.ui.lessons.files import (
    MOST_BYTES,
    MOST_STOPS,
    PLACE,
    TOURS,
    read_lesson,
    tour_named,
    write_lesson,
)
from hedgerow.ui.lessons.formulas import as_html, as_markdown
from hedgerow.ui.lessons.lesson import Lesson, LessonError, Slider, Stop

SAMPLE = Path(__file__).with_name("version_1.toml").read_bytes()
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
PIECES = [*"ab é語\n\"'<>&#=[]{}*_", "<script>", "[[stop]]", r"\$", r" $\frac{a}{b}$ ", "'''"]
WORDS = some.lists(some.sampled_from(PIECES), max_size=8).map("".join)
NAMES = some.text(min_size=1, max_size=6).filter(lambda name: name not in PLACE)
VALUES = some.lists(some.text(max_size=6), min_size=2, max_size=8, unique=True).map(tuple)
STOPS = some.builds(
    Stop,
    WORDS.map("A{}".format),
    some.sampled_from(["trees", "coins", "lab"]),
    some.dictionaries(NAMES, some.text(max_size=8), max_size=3),
    WORDS,
    WORDS,
    WORDS.map("Why{}".format),
    WORDS.map("So{}".format),
    some.none() | some.builds(Slider, NAMES, VALUES),
)


def test_the_stored_sample_opens():
    lesson = read_lesson(SAMPLE)
    first, second, third = lesson.stops
    assert lesson.title == "Coins, in ten minutes"
    assert first == Stop(
        "Regret",
        "experts",
        {"rounds": "50", "bias": "0.9"},
        r"Regret is at most $\ln N$, whether a coin costs $5 or <b>$6</b>.",
        "add rounds.",
        r"What is $\frac{1}{2} + \frac{1}{2}$?",
        "One.",
        Slider("rounds", ("20", "200")),
    )
    assert (second.link, second.slider) == ("transport?lesson=twins&k=2", Slider("k", ("2", "3")))
    assert third.settings["view"] == "Edge by edge"
    assert third.settings == {"view": "Edge by edge"}  # Its preset is where the page opens.
    settling = tour_named("networks").stops[7]
    assert settling.settings == {"strength": "0.5", "rounds": "500"}, "from its preset"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_lesson(encoding):
    content = SAMPLE.decode().replace("\n", "\r\n").encode(encoding)
    assert read_lesson(content) == read_lesson(SAMPLE)


@pytest.mark.slow
@SEEDED
@given(some.builds(Lesson, WORDS.map("T{}".format), some.lists(STOPS, max_size=3).map(tuple)))
def test_what_is_written_is_read_back(lesson):
    assert read_lesson(write_lesson(lesson)) == lesson


@pytest.mark.parametrize("tour", TOURS)
def test_a_tour_can_be_copied(tour):
    assert read_lesson(write_lesson(tour_named(tour))) == tour_named(tour)


@settings(SEEDED, max_examples=300)
@given(
    some.integers(0, len(SAMPLE)),
    some.integers(0, 30),
    some.binary(max_size=3) | some.sampled_from([b"\n", b"[]", b" = 1\n", b"{}", b"$", b"\\"]),
)
def test_a_damaged_file_is_a_sound_lesson_or_is_refused(start, length, patch):
    try:
        lesson = read_lesson(SAMPLE[:start] + patch + SAMPLE[start + length :])
    except LessonError:
        return
    assert read_lesson(write_lesson(lesson)) == lesson


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "", "not a lesson"),
        ("version = 1", "version = 2", "version 2. Upgrade"),
        ("/transport?", "/transprot?", 'Stop 2 (Twins): its link is to "transprot"'),
        ('title = "Twins"', "", "Stop 2: it needs a title"),
        ('title = "Twins"', 'title = "Twins', "Stop 2: "),
        ('title = "Twins"', "title = 3", "Stop 2: its title must be text"),
        ("try =", "tyr =", 'Stop 1 (Regret): "tyr" is not one of'),
        ('answer = "One."', "", "Stop 1 (Regret): give both"),
        ('"One."', r'"$\frac{2}{2}$"', "Stop 1 (Regret): its answer has lost a backslash"),
        ('"One."', r'"$\theta$"', "lost a backslash"),
        ('"One."', r'"$\nu$"', "lost a backslash"),
        ('"One."', r'"$\alpha$"', "'single quotes'"),
        (r"\ln N", r"\lnn N", r"Stop 1 (Regret): the formula \lnn N has the unknown command"),
        (r"\ln N", r"\frac{1", "incomplete"),
        (r"\ln N", "N^", "incomplete"),
        (r"\ln N", r"\def\a{\a\a}\a", "without macros"),
        ("[20, 200]", "[20, 20]", "Stop 1 (Regret): its slider needs"),
        ("[20, 200]", str(list(range(9))), "2 to 8"),
        ("Weak edges", "Weak", "Stop 3 (A preset, and one of its views): its preset"),
        ("One.", "x" * 2001, "over 2,000 characters"),
        ("# A", "a." * 5000 + "a = 1 #", "a key of over 100 parts"),
        ("# A", "[" + '\'a\' . "\\"".' * 500 + "a] #", "a key of over 100 parts"),
        ("# A", "a = " + "[" * 50_000, "recursion"),
        ("One.", "$" + "{" * 900 + "}" * 900 + "$", "the formula {{{"),
        ("# A", "#" * MOST_BYTES, "at most 200 kB"),
        ('"Weak edges"', '"Weak edges"' + "\n[[stop]]" * MOST_STOPS, "at most 50 stops"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named(old, new, message):
    with pytest.raises(LessonError, match=re.escape(message)):
        read_lesson(SAMPLE.replace(old.encode(), new.encode(), 1))


def test_a_slider_has_the_views_own_value_among_its_positions():
    assert Slider("n", ("200", "20")).around("50") == ["20", "50", "200"]
    assert Slider("n", ("0.10", "1.0")).around("1") == ["0.10", "1"]
    assert Slider("n", ("b", "a")).around("c") == ["c", "b", "a"]


def test_formulas_become_mathml_and_prices_stay():
    assert as_html(r"$x^2$, $5 or $6, \$y\$") == (
        "<math><mrow><msup><mi>x</mi><mn>2</mn></msup></mrow></math>, $5 or $6, $y$"
    )
    assert as_markdown("*a* $x_1$").replace("\u2060", "") == r"\*a\* $x_1$"


@SEEDED
@given(
    WORDS, some.sampled_from([r"\text{<img src=x>}", r"\href{a:b}{c}", r"\style{a:b}{c}", "a<b"])
)
def test_text_stays_text(words, tex):
    page = ElementTree.fromstring(f"<p>{as_html(f'{words} ${tex}$').replace('<br>', '')}</p>")
    for element in list(page.iter())[1:]:
        assert element.tag.startswith("m")
        assert not {"href", "style", "src"} & set(element.attrib)
