"""Draft sentences for a scene's labelled people, and review them in a browser into ORSet files."""

import argparse
import signal
from collections import Counter
from contextlib import suppress
from pathlib import Path

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.options import add_scene_options
from ormot_ros.settings.options import add_settings_options, settings_from


def configure(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        "labels", type=Path, metavar="LABELS", help="everyone's tracks: a JRDB or an ORSet file"
    )
    add_scene_options(parser)
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="the files go in DIR/<scene>"
    )
    parser.add_argument(
        "--people", type=int, nargs="+", metavar="ID", help="describe only these (default: all)"
    )
    parser.add_argument(
        "--views",
        type=int,
        default=3,
        choices=range(1, 9),
        metavar="N",
        help="keyframes of each person that the model describes, 1 to 8 (default: 3)",
    )
    parser.add_argument(
        "--hint", default="", metavar="TEXT", help="what the model should know or look for"
    )
    parser.add_argument("--port", type=int, default=8360, help="the page's port (default: 8360)")
    parser.add_argument("--no-review", action="store_true", help="write the drafts and stop")
    add_settings_options(parser)


def run(arguments: argparse.Namespace) -> None:
    """Cut the pictures, draft what is not drafted yet, and serve the page until Ctrl-C."""
    from ormot_ros.evaluation.annotations import read_annotation
    from ormot_ros.evaluation.scenes import open_scenes
    from ormot_ros.models.lvlm.loading import load_lvlm
    from ormot_ros.orset.drafts import draft_sentences
    from ormot_ros.orset.pictures import cut_pictures, frames_by_person
    from ormot_ros.orset.review import Review
    from ormot_ros.orset.server import ReviewServer

    labels = read_annotation(arguments.labels)
    everyone = frames_by_person(labels)
    if not everyone:
        raise OrmotError(f"{labels.path} labels nobody, so there is nobody to describe")
    if unknown := set(arguments.people or ()) - everyone.keys():
        raise OrmotError(f"{labels.path} has no person {min(unknown)}")
    scene = open_scenes(arguments.scenes, [labels], arguments.topic, arguments.rate)[labels.scene]
    settings = settings_from(arguments)
    ring = scene.ring(scene.wraps(settings.camera))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    review = Review(arguments.out, labels)
    review.refresh()
    # The model keeps the better half of the keyframes.
    pictures = cut_pictures(scene, ring, review, views=2 * arguments.views)
    draft_sentences(
        review,
        pictures,
        ring,
        lambda: load_lvlm(settings),
        people=dict.fromkeys(arguments.people or everyone),
        views=arguments.views,
        hint=arguments.hint,
    )
    if not arguments.no_review:
        with ReviewServer(review, pictures, arguments.port) as server, suppress(KeyboardInterrupt):
            print(f"Review at {server.url} (edits are saved at once; Ctrl-C ends)", flush=True)
            server.serve_forever()
    review.refresh()
    written = Counter(cards[0].status == "accepted" for cards in review.files().values())
    unfinished = sum(c.status != "rejected" and bool(review.problem(c)) for c in review.sentences())
    print(
        f"{review.folder} holds {written[True]} accepted sentence(s), and {written[False]} marked"
        " as model-written" + (f"; {unfinished} need mending on the page" if unfinished else "")
    )
