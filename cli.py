"""The `hedgerow` command: start the app, passing Streamlit's flags through, or export a lesson."""

import argparse
import sys
from pathlib import Path

from streamlit import logger
from streamlit.web import cli


def main() -> None:
    if sys.argv[1:2] == ["export"]:
        export(sys.argv[2:])
    else:
        app = str(Path(__file__).with_name("app.py"))
        cli.main(["run", app, *sys.argv[1:]], prog_name="hedgerow")


def export(arguments: list[str]) -> None:
    logger.set_log_level("error")  # It warns that no server is running.
    # Here, so that the server starts without them.
    from hedgerow.ui.lessons.export import lesson_html
    from hedgerow.ui.lessons.files import MOST_BYTES, TOURS, read_lesson, tour_named
    from hedgerow.ui.lessons.lesson import LessonError

    about = "Write a lesson as one HTML file that plays with no server and no network."
    parser = argparse.ArgumentParser(prog="hedgerow export", description=about)
    sources = f"a lesson's file, or a tour: {' or '.join(TOURS)}"
    parser.add_argument("lesson", metavar="LESSON", help=sources)
    parser.add_argument("-o", "--output", type=Path, default="talk.html", help="default: talk.html")
    given = parser.parse_args(arguments)
    source, output = Path(given.lesson), given.output
    if not (source.is_file() or given.lesson in TOURS):
        parser.error(f"there is no {source}. Give {sources}.")
    if output.is_dir() or not output.parent.is_dir() or output.resolve() == source.resolve():
        parser.error(f"can't write {output}. Give a new file's name, in a folder that exists.")
    try:
        if given.lesson in TOURS:
            lesson = tour_named(given.lesson)
        else:
            with source.open("rb") as file:
                lesson = read_lesson(file.read(MOST_BYTES + 1))
        page = lesson_html(lesson, progress=lambda done, doing: print(doing, file=sys.stderr))
        size = output.write_bytes(page.encode())
    except (LessonError, OSError) as fault:
        sys.exit(str(fault))
    print(f"Wrote {output}: {size / 1e6:.1f} MB.")
