"""What every chart needs of matplotlib. It uses no pyplot, so a notebook's figures are left be."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from redhanded.core.errors import missing_extra
from redhanded.reports.exports.escaping import clipped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RED, BLUE, GREY = "#b3261e", "#2a6f97", "#6b7280"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}


@contextmanager
def figure(width: float, height: float) -> Iterator["Figure"]:
    """Sizes are in inches. Call `png` inside the block, where the style holds."""
    try:
        from matplotlib import style
        from matplotlib.figure import Figure
        from matplotlib.layout_engine import ConstrainedLayoutEngine
    except ImportError:
        raise missing_extra("A chart", "charts") from None
    with style.context(["default", _STYLE]):
        layout = ConstrainedLayoutEngine(h_pad=0.1, w_pad=0.08)
        yield Figure(figsize=(width, height), dpi=130, layout=layout)


def png(drawn: "Figure") -> bytes:
    out = io.BytesIO()
    drawn.savefig(out, format="png", metadata={"Software": "redhanded"})
    return out.getvalue()


def label(text: str, limit: int = 32) -> str:
    """One line, with the characters that the font lacks spelled out."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    font = get_font(findfont(FontProperties()))
    line = " ".join(clipped(text, limit).split())
    return clipped(
        "".join(c if font.get_char_index(ord(c)) else ascii(c)[1:-1] for c in line), limit
    )
