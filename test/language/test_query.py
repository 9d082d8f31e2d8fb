import pytest
from support.rooms import JRDB, polar, walk

from ormot_ros.frame import Pose
from ormot_ros.language.query import Subject
from ormot_ros.language.reader import read
from ormot_ros.settings.camera import CameraSettings

CAMERAS = pytest.mark.parametrize("settings", [JRDB, CameraSettings()], ids=["jrdb", "no height"])
DOOR, STAIRS = "a person pushing open a door", "a person going up the stairs"


def meant(sentence, people):
    subjects = [p if isinstance(p, Subject) else Subject(p) for p in people.values()]
    scores = read(sentence).score(subjects)
    assert ((scores >= 0) & (scores <= 1)).all()
    return " ".join(name for name, score in zip(people, scores, strict=True) if score > 0.5)


def seen(range_m, **looks):
    return Subject(walk((range_m, 0)), {key.replace("_", " "): p for key, p in looks.items()})


@CAMERAS
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("the person at 3 o'clock", "right"),
        ("the person at twelve o'clock", "ahead"),
        ("people between 5 and 10 o'clock", "left behind"),
        ("people on the left", "left"),
        ("people at the left edge", "behind"),
        ("people at the right edge", ""),
        ("people on the right of the image", "ahead right"),
        ("people behind the robot", "behind"),
        ("people on the left or in front of the robot", "ahead left"),
        ("people who are not behind the robot", "ahead left right"),
        ("people within two metres", "ahead"),
        ("people more than 20 feet away", "behind"),
        ("the nearest person", "ahead"),
        ("the second nearest person", "left"),
        ("the two farthest people", "right behind"),
        ("the leftmost person", "behind"),
        ("everyone except the nearest person", "left right behind"),
        ("all people", "ahead left right behind"),
        ("", ""),
    ],
)
def test_places(settings, sentence, expected):
    places = {"ahead": (-2, 1.3), "left": (90, 3), "right": (-90, 4), "behind": (178, 8)}
    people = {name: walk(polar(*place), settings=settings) for name, place in places.items()}
    assert meant(sentence, people) == expected


@CAMERAS
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("people standing still", "still"),
        ("people walking", "coming going passing"),
        ("people running", "running"),
        ("people approaching the robot", "coming"),
        ("people walking away", "going"),
        ("people leaving the view", "going"),
        ("people passing the robot", "passing"),
        ("people moving to the right", "running"),
        ("people who are not moving", "still"),
    ],
)
def test_motion_seen_from_a_robot_that_drives_and_turns(settings, sentence, expected):
    def robot(stamp_s):
        return Pose(0.5 * (stamp_s - 2), 0.0, 0.3 * (stamp_s - 2))

    paths = {
        "still": [(4, 1)],
        "coming": [(6, 0), (3.5, 0)],
        "going": [(-4, 0), (-6.5, 0)],
        "passing": [(2.5, 2.5), (-0.5, 2.5)],
        "running": [(7, 6), (7, -1)],
    }
    people = {name: walk(*path, settings=settings, robot=robot) for name, path in paths.items()}
    assert meant(sentence, people) == expected


def test_the_seam_by_direction_and_tense():
    people = {
        "leftward": walk((-3, 1), (-3, -1)),
        "rightward": walk((-3, -1), (-3, 1)),
        "earlier": walk((-3, 1), *[(-3, -1)] * 4),
        "ahead": walk((3, 1), (3, -1)),
    }
    sentence = "the person who disappears from the {} edge and reappears from the {} edge"
    assert meant(sentence.format("left", "right"), people) == "leftward earlier"
    assert meant(sentence.format("right", "left"), people) == "rightward"
    assert meant("people crossing the seam", people) == "leftward rightward"
    assert meant("people who have not crossed the seam", people) == "ahead"


def test_a_boundary_is_soft():
    subjects = [Subject(walk((range_m, 0))) for range_m in (2.2, 2.95, 3.05, 4.5)]
    sure, inside, outside, far = read("people within 3 m").score(subjects)
    assert sure > 0.95 > 0.7 > inside > 0.5 > outside > 0.3 > 0.05 > far


def test_the_nearest_is_chosen_among_those_who_match():
    people = {
        "other": seen(2, a_woman_in_red=0.1),
        "unjudged": seen(2.5),
        "near": seen(4, a_woman_in_red=0.7),
        "far": seen(6, a_woman_in_red=0.99),
    }
    assert meant("the nearest woman in red", people) == "near"


def test_a_tie_for_nearest_gives_one_person():
    assert meant("the nearest person", {"a": seen(3), "b": seen(3)}) == "a"


def test_unjudged_is_no_match_even_under_negation():
    people = {
        "hat": seen(3, a_person_in_a_hat=0.9),
        "bare": seen(3, a_person_in_a_hat=0.1),
        "unjudged": seen(3),
    }
    assert meant("people without a hat", people) == "bare"
    assert meant("people with a hat or in front of the robot", people) == "hat bare unjudged"


def test_unknown_motion_is_neither_walking_nor_not():
    people = {"new": walk((3, 0), each_s=0.1)}
    assert meant("people walking", people) == meant("people not walking", people) == ""


def did(*deeds):
    steps = {
        phrase: [(stamp_s, 0.9 if phrase in now else 0.1) for stamp_s, now in enumerate(deeds)]
        for phrase in (DOOR, STAIRS)
    }
    return Subject(walk((3, 0), each_s=4), steps=steps)


def test_only_the_order_of_the_views_differs():
    people = {
        "door-stairs": did([DOOR], [], [STAIRS]),
        "stairs-door": did([STAIRS], [], [DOOR]),
        "stairs": did([], [STAIRS], [STAIRS]),
        "door": did([DOOR], [DOOR], []),
        "at-once": did([], [DOOR, STAIRS], []),
        "unjudged": did(),
    }
    assert meant("people who push open the door and then go up the stairs", people) == "door-stairs"
    assert meant("people who go up the stairs and then push open the door", people) == "stairs-door"
    assert (
        meant("people who go up the stairs after they push open the door", people) == "door-stairs"
    )


def test_only_the_order_of_the_motions_differs():
    people = {"in-out": walk((6, 0), (3, 0), (6, 0)), "out-in": walk((3, 0), (6, 0), (3, 0))}
    assert meant("people who approach the robot and then walk away", people) == "in-out"
    assert meant("people who walk away and then approach the robot", people) == "out-in"


def test_a_view_and_a_motion_in_order():
    trajectory = walk((3, 0), (3, 0), (6, 0), (6, 0), (6, 0))
    people = {
        "before": Subject(trajectory, steps={DOOR: [(1.0, 0.9), (7.5, 0.1)]}),
        "after": Subject(trajectory, steps={DOOR: [(1.0, 0.1), (7.5, 0.9)]}),
    }
    assert meant("people who push open the door and then walk away", people) == "before"


def test_a_late_judgement_counts_at_once():
    query = read("people who push open the door and then go up the stairs")
    subject = Subject(walk((3, 0)), steps={DOOR: [(0.0, 0.9)], STAIRS: []})
    assert query.score([subject]) == [0]
    subject.steps[STAIRS].append((1.0, 0.8))
    assert query.score([subject]) == [0.8]


def test_nobody_in_view():
    assert read("the nearest man who waves and then leaves").score([]).shape == (0,)
