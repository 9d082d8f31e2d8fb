"""One request's answer on each frame: everyone who fits it, or the one person that it locks on."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from ormot_ros.engine.attention import Interest
from ormot_ros.engine.choice import choose
from ormot_ros.engine.search import Search
from ormot_ros.engine.world import World
from ormot_ros.errors import OrmotError
from ormot_ros.follow import Follow
from ormot_ros.identity.identity import Identity
from ormot_ros.identity.lock import Lock
from ormot_ros.identity.registry import Registry
from ormot_ros.language.query import Query
from ormot_ros.language.reader import read
from ormot_ros.result import Answer, Box, Person, State

Wanted: TypeAlias = str | Follow

_PATIENCE_S = 2.0
_SURE, _UNLIKELY, _REMOTE = 0.9, 0.2, 0.003


class Task:
    """`earlier` is the task that it replaces, whose person "him" and "the other one" speak of."""

    def __init__(
        self, wanted: Wanted, earlier: "Task | None", search_for: Callable[[Query], Search]
    ) -> None:
        self._follow = wanted if isinstance(wanted, Follow) else None
        self.description = wanted.description if isinstance(wanted, Follow) else wanted
        self._place = self._follow if self._follow and self._follow.is_pointed else None
        query = read("all people" if self._place else self.description)
        self.reading = "whoever is pointed at" if self._place else query.reading
        self._lock = Lock(query.person_id)
        self.last_id: int | None = earlier.last_id if earlier and query.empty else None
        """The one person who was last published, if only one was."""
        self._origin: Query = earlier._origin if earlier and query.empty else query
        if query.previous:
            query = self._continued(query, earlier)
        self.search = search_for(query)
        self._chosen: list[int] = []
        self._unjudged_s: dict[int, float] = {}
        self._beliefs: dict[int, float] = {}
        self._has_settled = False

    @property
    def held_ids(self) -> frozenset[int]:
        """The people who must not be forgotten while this task lasts."""
        return self._lock.passed_over | frozenset(filter(None, [self._lock.id]))

    @property
    def is_searching(self) -> bool:
        """Whether the models still have a say."""
        return self._lock.id is None

    @property
    def is_lost(self) -> bool:
        """Whether it has a person who is not seen."""
        return self._lock.id is not None and not self._chosen

    @property
    def is_measuring(self) -> bool:
        """Whether it is about everyone, or goes by where people are or how they move."""
        query = self.search.query
        is_everyone = not (query.looks or query.empty or self._place)
        return self.is_searching and (query.has_geometry or is_everyone)

    def interest(self, person: Identity, registry: Registry) -> Interest:
        """Say why the detector and the encoder should keep an eye on someone."""
        query = self.search.query
        if person.id == self._lock.id:
            return Interest.WATCHED | Interest.LIKELY
        if not self.is_searching:
            return (
                Interest.LIKELY if self.is_lost and registry.is_newcomer(person) else Interest.NONE
            )
        if not query.looks:
            return Interest.POSSIBLE if query.empty or self._place else Interest.WATCHED
        belief = max(self._beliefs.get(person.id, 0), self.search.hope(person))
        if belief >= _SURE:
            return Interest.LIKELY | Interest.POSSIBLE
        if belief >= _UNLIKELY:
            return Interest.LIKELY | Interest.UNDECIDED
        return Interest.POSSIBLE if belief >= _REMOTE else Interest.NONE

    def pointed_box(self, world: World) -> Box | None:
        """Give the box in which someone is to be locked on just now, if there is one."""
        place, lock = self._place, self._lock
        if (
            not (place and self.is_searching)
            or lock.has_missed
            or world.now.frame.index < place.frame
        ):
            return None
        return world.optics.convert(place.box) if place.box else lock.doubted

    def answer(self, world: World, people: tuple[Person, ...]) -> Answer:
        """Say whom the request means among the people in view."""
        query, lock, settings = self.search.query, self._lock, world.settings
        locks = self._follow or query.locks or settings.max_referred == 1
        if not locks:
            lock.id = None
        if lock.id is None:
            beliefs, conditions = self._assess(world)
            self._choose(world, beliefs, locks=bool(locks))
        if lock.id is not None:
            lock.id = world.registry.current(lock.id)
            beliefs = {person.id: lock.belief * (person.id == lock.id) for person in people}
            conditions = {key: {"locked": float(key == lock.id)} for key in beliefs}
            self._chosen = [
                one.id for one in world.visible if one.id == lock.id and one.is_confirmed
            ]
        if self._chosen:
            self.last_id = None if self._chosen[1:] else self._chosen[0]
        by_id = {person.id: person for person in people}
        referred = tuple(by_id[key] for key in self._chosen)
        state, is_locked = self._state(world, beliefs), lock.id is not None
        return Answer(self.description, 0, state, referred, beliefs, conditions, is_locked)

    def _continued(self, query: Query, earlier: "Task | None") -> Query:
        if not (earlier and (person := earlier._lock.id or earlier.last_id)):
            raise OrmotError(
                "no one person has been chosen yet, so this means nobody; describe the person, as "
                'in "the man in a blue jacket", or give an id, as in "person 7"'
            )
        if query.previous == "same":
            self._lock, self._origin = Lock(person, earlier._lock.passed_over), earlier._origin
            return query
        self._lock = Lock(None, earlier._lock.passed_over | {person})
        self._origin = earlier._origin.narrowed(query)
        return self._origin

    def _assess(self, world: World) -> tuple[dict[int, float], dict[int, dict[str, float | None]]]:
        passed_over = set(map(world.registry.current, self._lock.passed_over))
        subjects = {k: s for k, s in self.search.subjects(world).items() if k not in passed_over}
        scores, explanations = self.search.assess(list(subjects.values()))
        stamp_s = world.now.frame.stamp_s
        self._unjudged_s = {
            key: self._unjudged_s.get(key, stamp_s)
            for key, subject in subjects.items()
            if not self.search.is_judged(subject)
        }
        beliefs = dict.fromkeys((each.id for each in world.visible), 0.0)
        beliefs.update(zip(subjects, scores.tolist(), strict=True))
        tracked = {each.id for each in world.registry.identities}
        self._beliefs = {k: v for k, v in self._beliefs.items() if k in tracked} | beliefs
        return beliefs, dict(zip(subjects, explanations, strict=True))

    def _choose(self, world: World, beliefs: dict[int, float], *, locks: bool) -> None:
        frame, settings = world.now.frame, world.settings
        bar = settings.grounding.threshold
        before, self._chosen = set(self._chosen), []
        if not locks:
            self._chosen = choose(beliefs, before, threshold=bar, most=settings.max_referred)
        elif not self._place:
            by_looks = bool(self.search.query.looks or self.search.query.steps)
            self._lock.choose(world.visible, beliefs, bar, frame.stamp_s, by_looks=by_looks)
        elif frame.index >= self._place.frame and world.has_begun():
            box = self._place.box and world.optics.convert(self._place.box)
            place = replace(self._place, box=box)
            self._lock.point(world.visible, place, world.ring, frame.stamp_s)

    def _state(self, world: World, beliefs: dict[int, float]) -> State:
        lock = self._lock
        if self.search.query.empty:
            return State.IDLE
        if self._chosen:
            return State.TRACKING
        if world.is_stale():
            return State.STALE
        if lock.id is not None:
            return State.LOST if world.registry.knows(lock.id) else State.SEARCHING
        if self._place:
            return State.NO_MATCH if lock.has_missed else State.SEARCHING
        # Once everyone has been judged, someone who is unjudged for a moment changes nothing.
        patience_s = _PATIENCE_S if self._has_settled else 0
        stamp_s, bar = world.now.frame.stamp_s, world.settings.grounding.threshold
        is_waiting = any(stamp_s - since_s >= patience_s for since_s in self._unjudged_s.values())
        if is_waiting or not world.has_begun() or max(beliefs.values(), default=0) > bar:
            return State.SEARCHING
        self._has_settled = True
        return State.NO_MATCH
