"""The real engine, stepped through painted scenes."""

from support import painted

from ormot_ros.engine.core import Engine
from ormot_ros.frame import Frame
from ormot_ros.settings import Settings

RATE_HZ = 10


class _Detector:
    """Answers at once, or `lag` frames later."""

    def __init__(self):
        self.lag, self._request, self._left = 0, None, 0

    def is_free(self):
        return self._request is None

    def submit(self, request):
        self._request, self._left = request, self.lag
        self.wait(0)

    def wait(self, frames):
        self._left -= frames
        if self._request and self._left <= 0:
            request, self._request = self._request, None
            request.accept(painted.Perception(None)(request.job))


class Stage:
    """`answers` has every frame's. Without `lvlm`, the LVLM's replies wait for `reply`."""

    def __init__(self, wanted, **changes):
        self.detector = _Detector()
        self.engine = Engine(Settings().changed(changes), self.detector, self)
        self.ask(wanted)
        self.stamp_s, self.calls, self.answers = 0.0, 0, []
        self._unanswered = []

    def ask(self, wanted):
        self.engine.ask({0: wanted})

    def play(self, people, seconds, *, scenery=None, lvlm=True, light=lambda image: image):
        """Show people, or what a function makes of the share of the time gone by."""
        self._lvlm = lvlm
        count = max(1, round(seconds * RATE_HZ))
        for step in range(count):
            self.stamp_s += 1 / RATE_HZ
            now = people((step + 1) / count) if callable(people) else people
            self.detector.wait(1)
            image = light(painted.paint(*now, scenery=scenery))
            self.result = self.engine.step(Frame(len(self.answers), self.stamp_s, image))
            self.answers += self.result.answers
        return self.answers[-1]

    def is_free(self):
        return True

    def submit(self, request):
        self._unanswered.append(request)
        if self._lvlm:
            self.reply()

    def reply(self):
        while self._unanswered:
            request = self._unanswered.pop()
            self.calls += 1
            request.accept(painted.Judge(None)(request.job))


def ids(answer):
    return [person.id for person in answer.referred]


def columns(answer):
    return [round(person.box[0], -1) for person in answer.referred]
