"""The action `~/find`."""

from std_msgs.msg import Header

from ormot_ros.action import Find
from ormot_ros.engine.live import LiveEngine
from ormot_ros.errors import OrmotError
from ormot_ros.ros import messages
from ormot_ros.ros.goals import Goal
from ormot_ros.settings.node import NodeSettings


class Finder:
    """Runs goals side by side, each as a sentence of its own in the engine."""

    def __init__(self, engine: LiveEngine) -> None:
        self.goals: dict[int, Goal] = {}
        self._engine = engine

    def start(self, goal: Goal) -> None:
        """Begin to search."""
        try:
            self.goals[self._engine.find(goal.request.description)] = goal
        except OrmotError as error:
            goal.end(Find.Result.REFUSED, str(error))

    def see(self, header: Header) -> None:
        """Take the answers to the frame that the engine has just stepped."""
        for key, goal in list(self.goals.items()):
            answer = self._engine.found[key]
            goal.report(Find.Feedback(state=answer.state.value))
            if answer.referred:
                people = [messages.person(each, answer, referred=True) for each in answer.referred]
                self._take(key).end(header=header, people=people)

    def watch(self, settings: NodeSettings) -> None:
        """End the goals that are cancelled or out of time."""
        for key, goal in list(self.goals.items()):
            if goal.is_cancelled:
                self._take(key).end()
            elif goal.is_overdue(settings.find_timeout_s):
                self._take(key).end(Find.Result.NOT_FOUND, "nobody matched in time")

    def close(self) -> None:
        """End every goal."""
        for key in list(self.goals):
            self._take(key).end(Find.Result.INACTIVE, "the node was deactivated")

    def _take(self, key: int) -> Goal:
        self._engine.drop(key)
        return self.goals.pop(key)
