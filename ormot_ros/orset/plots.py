"""The paper's Figure 4."""

import io
from collections.abc import Mapping
from typing import Any

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from wordcloud import WordCloud


def plot(statistics: Mapping[str, Any], image_format: str) -> bytes:
    """Draw the word cloud and the three distributions, as png, pdf or svg."""
    figure = Figure(figsize=(12, 8), layout="constrained")
    cloud, types, tracks, lengths = (figure.add_subplot(2, 2, place) for place in range(1, 5))
    _cloud(cloud, statistics["words"])
    kinds = {name.replace(" + ", "\n+ "): count for name, count in statistics["types"].items()}
    _bars(types, kinds, "(b) Description types", "")
    _bars(tracks, statistics["track_lengths"], "(c) Track lengths", "frames")
    _bars(lengths, statistics["description_lengths"], "(d) Description lengths", "characters")
    file = io.BytesIO()
    figure.savefig(file, format=image_format, dpi=120)
    return file.getvalue()


def _cloud(axes: Axes, words: Mapping[str, int]) -> None:
    axes.set_title("(a) Word cloud")
    axes.set_axis_off()
    if words:
        cloud = WordCloud(
            # The library's own font has little beyond Latin letters.
            font_path=str(font_manager.findfont("DejaVu Sans")),
            width=900,
            height=600,
            background_color="white",
            colormap="Dark2",
            random_state=0,
        )
        axes.imshow(cloud.generate_from_frequencies(words).to_array())


def _bars(axes: Axes, counts: Mapping[str, int], title: str, unit: str) -> None:
    axes.bar_label(axes.bar(list(counts), list(counts.values())))
    axes.set(title=title, xlabel=unit, ylabel="descriptions")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    axes.tick_params("x", labelrotation=60 if len(counts) > 5 else 0, labelsize=9)
    axes.spines[["top", "right"]].set_visible(False)
