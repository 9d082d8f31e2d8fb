"""A scene's sentences on their way from a model's draft to ORSet files."""

import logging
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from pydantic import ValidationError

from ormot_ros.errors import OrmotError
from ormot_ros.evaluation.annotations import Annotation
from ormot_ros.geometry.intervals import contain, joined
from ormot_ros.io.atomic import write_bytes, write_text
from ormot_ros.orset.documents import by_file, document
from ormot_ros.orset.sentence import Sentence, format_ranges, spans

_log = logging.getLogger(__name__)
_CONTENT = {"text", "ids", "frames", "types"}


class Review:
    """The folder of one scene: an ORSet file for each sentence, and the work behind them.

    What was accepted stays in its file until the card is accepted anew or rejected.
    """

    def __init__(self, out: Path, labels: Annotation) -> None:
        self.labels = labels
        self.folder = out / labels.scene
        # Hidden, so that `ormot eval` and `ormot stats` pass over its JSON.
        self.work = self.folder / ".review"
        self._sentences, self._accepted = self.work / "sentences", self.work / "accepted"
        self._sentences.mkdir(parents=True, exist_ok=True)

    def sentences(self) -> list[Sentence]:
        """Give every sentence, rejected ones included."""
        return [_read(path) for path in sorted(self._sentences.glob("*.json"))]

    def files(self, wordings: Collection[str] | None = None) -> dict[str, list[Sentence]]:
        """Give the cards behind each file, by its name: of every file, or of some wordings'."""
        standing = (self._standing(card, wordings) for card in self.sentences())
        return by_file(filter(None, standing))

    def propose(self, sentence: Sentence) -> None:
        """Add a draft, unless its key is taken: that one may have been reviewed."""
        if not _path(self._sentences, sentence).exists():
            self._write(sentence, None)

    def save(self, sentence: Sentence) -> Sentence:
        """Keep an edit, and give it as it was stored."""
        path = _path(self._sentences, sentence)
        stored = _read(path) if path.exists() else None
        if stored and stored.revision == sentence.revision:
            sentence = self._widened(sentence, stored)
        elif stored:  # It comes from an outdated page.
            is_same = stored.model_dump(include=_CONTENT) == sentence.model_dump(include=_CONTENT)
            if is_same and stored.status == sentence.status:
                return stored
            if is_same or sentence.status == "rejected":
                sentence = stored.model_copy(update={"status": sentence.status})
            else:
                key, stored = f"{sentence.person}-{uuid4().hex[:8]}", None
                sentence = sentence.model_copy(update={"key": key, "status": "edited"})
        sentence = sentence.model_copy(update={"revision": sentence.revision + 1})
        self._write(sentence, stored)
        return sentence

    def refresh(self) -> None:
        """Bring every file in line with the cards and the labels. What it held before is kept."""
        replaced = self.work / "replaced" / time.strftime("%Y%m%d-%H%M%S")
        if changed := self._export(self.sentences(), None, replaced):
            _log.warning(
                "%d file(s), such as %s, were missing or out of step with the page and the labels, "
                "and are mended. Any earlier contents are in %s. To drop a sentence, reject it.",
                *(len(changed), changed[0], replaced),
            )

    def problem(self, sentence: Sentence) -> str | None:
        """Say what needs mending on a card, if anything."""
        try:
            sentence.tracks(self.labels)
        except ValueError as error:
            return str(error)
        return None

    def left_out(self, sentence: Sentence) -> int:
        """Count the boxes of a card's people that lie outside its frames."""
        with suppress(ValueError):
            ids, ranges = sentence.people(), sentence.ranges()
            return sum(
                len(ids & people.keys())
                for frame, people in self.labels.tracks.items()
                if not contain(ranges, frame)
            )
        return 0

    def _widened(self, sentence: Sentence, stored: Sentence) -> Sentence:
        """Let frames that were never narrowed take in the people who are added."""
        if sentence.frames == stored.frames and sentence.ids != stored.ids:
            with suppress(ValueError):
                if not self.left_out(stored) and self.left_out(sentence):
                    ranges = joined([*sentence.ranges(), *spans(self.labels, sentence.people())])
                    return sentence.model_copy(update={"frames": format_ranges(ranges)})
        return sentence

    def _standing(self, card: Sentence, wordings: Collection[str] | None) -> Sentence | None:
        """Give the version of a card that goes into a file, if one does."""
        earlier = _path(self._accepted, card)
        version = _read(earlier) if earlier.exists() else card
        is_wanted = card.status != "rejected" and (wordings is None or version.wording in wordings)
        return version if is_wanted and not self.problem(version) else None

    def _write(self, card: Sentence, stored: Sentence | None) -> None:
        before = stored and self._standing(stored, None)
        earlier = _path(self._accepted, card)
        if card.status == "rejected" or (card.status == "accepted" and not self.problem(card)):
            earlier.unlink(missing_ok=True)
        elif before and before.status == "accepted":
            write_text(earlier, before.model_dump_json())
        write_text(_path(self._sentences, card), card.model_dump_json())
        wordings = {each.wording for each in (card, before) if each}
        touched = [each for each in self.sentences() if self._standing(each, wordings)]
        self._export([card, *touched], wordings, None)

    def _export(
        self, cards: Collection[Sentence], wordings: Collection[str] | None, replaced: Path | None
    ) -> list[Path]:
        """Write or remove the files that some cards name, and give those that changed."""
        files, changed = self.files(wordings), []
        for card in cards:
            path = _path(self.folder, card)
            old = path.read_bytes() if path.exists() else None
            new = document(files[card.key], self.labels).encode() if card.key in files else None
            if old != new:
                changed.append(path)
                if old and replaced:
                    write_bytes(replaced / path.name, old)
                if new:
                    write_bytes(path, new)
                else:
                    path.unlink()
        return changed


def _path(folder: Path, sentence: Sentence) -> Path:
    return folder / f"{sentence.key}.json"


def _read(path: Path) -> Sentence:
    try:
        return Sentence.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise OrmotError(f"{path} is damaged: {error.errors()[0]['msg']}") from error
