"""One network as a draggable pyvis graph, beside the table of the node last touched."""

import html
import json
import textwrap

from jinja2 import FileSystemLoader
from pyvis.network import Network

from hedgerow.core import BayesNet
from hedgerow.core.arrays import Floats
from hedgerow.viz.assets import ASSETS
from hedgerow.viz.theme import DRAWN

MOST_TABLE_ROWS, LINE_LETTERS = 60, 18
OPTIONS = {
    "physics": {"enabled": False},
    "interaction": {"zoomView": False},
    "edges": {"smooth": False, "width": 2, "color": DRAWN},
}


def network_html(network: BayesNet, positions: Floats) -> str:
    graph = Network(directed=True, font_color="#ffffff")
    # pyvis's own template links to a CDN, and shows some titles as live HTML.
    graph.templateEnv.loader = FileSystemLoader([ASSETS, graph.template_dir])
    graph.path = "graph.html"
    graph.set_options(json.dumps(OPTIONS))
    spread = 110 * len(positions) ** 0.5
    for node, (name, (x, y)) in enumerate(
        zip(network.schema.columns, positions.tolist(), strict=True)
    ):
        given = ", ".join(map(str, network.parents[name]))
        heading = html.escape(f"P({name} | {given})" if given else f"P({name})")
        table = network.table(name).to_html(
            float_format="{:.3f}".format, max_rows=MOST_TABLE_ROWS, index=bool(given)
        )
        graph.add_node(
            node,
            label="\n".join(f" {line} " for line in textwrap.wrap(str(name), LINE_LETTERS)),
            shape="box",
            color="#1768ac",
            x=1.5 * spread * x,
            y=-spread * y,
            table=f"<h3>{heading}</h3>{table}",
        )
    graph.add_edges(network.edges)
    return str(graph.generate_html())
