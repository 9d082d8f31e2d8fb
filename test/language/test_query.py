import pytest
from support.rooms import AT_REST, JRDB, RING, box_at, polar, walk

from ormot_ros.frame import Pose
from ormot_ros.geometry.camera import Camera
from ormot_ros.geometry.trajectory import Trajectory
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
        ("the person second from the left", "left"),
        ("the third from the right", "left"),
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
        ("people leaving the view", ""),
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
        "unjudged": seen(5),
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


def test_the_nearest_waits_for_someone_nearer_to_be_judged():
    subjects = [seen(2), seen(4, a_man=0.9)]
    query = read("the nearest man")
    assert not query.score(subjects).any()
    assert read("everyone except the nearest man").score(subjects).max() < 0.2
    subjects[0].looks["a man"] = 0.1
    assert query.score(subjects).tolist() == [0, 0.9]


def test_the_nearest_is_one_person_who_changes_only_for_a_clear_lead():
    first, second = walk((3, 0.5)), walk((3.02, -0.5))
    query, chosen = read("the nearest person"), []
    for frame, range_m in enumerate([2.9, 3.1] * 10 + [2.4] * 10):
        second.append(2.1 + frame / 5, box_at(3.02 if not frame else range_m, -0.5), AT_REST)
        scores = query.score([Subject(first), Subject(second)])
        assert sorted(scores) == [0, 1]
        chosen.append(scores.argmax())
    assert chosen[:20] == [0] * 20
    assert chosen[-5:] == [1] * 5


def test_a_fading_match_is_never_published_beside_the_next_nearest():
    subjects = [seen(2, a_man=0.6), seen(4, a_man=0.9)]
    query = read("the nearest man")
    for belief, expected in [(0.6, [0.6, 0]), (0.45, [0.45, 0]), (0.4, [0, 0.9]), (0.45, [0, 0.9])]:
        subjects[0].looks["a man"] = belief
        assert query.score(subjects).tolist() == expected


@CAMERAS
def test_the_tallest_is_not_the_biggest_in_the_image(settings):
    people = {}
    for name, range_m, stature_m in [("short", 3, 1.5), ("tall", 6, 1.95), ("usual", 4, 1.72)]:
        people[name] = Trajectory(Camera(settings, RING))
        people[name].append(0.0, box_at(range_m, 0, stature_m=stature_m, breadth_m=0.5), AT_REST)
    assert meant("the tallest person", people) == "tall"
    if settings.height_m:
        assert meant("the shortest person", people) == "short"


def test_a_count_keeps_the_best_matches():
    people = {name: seen(3, a_child=p) for name, p in {"a": 0.6, "b": 0.9, "c": 0.8}.items()}
    assert meant("the two children", {**people, "unjudged": seen(2)}) == "b c"
    assert meant("the two children", {"a": people["a"], "b": seen(3, a_child=0.2)}) == "a"


def test_the_middle_one_is_between_the_others():
    people = {str(bearing): walk(polar(bearing, 3)) for bearing in (20, 100, 60)}
    assert meant("the one in the middle", people) == "60"


def test_leaving_is_walking_out_of_sight():
    people = {"near": walk((4, 0), (7, 0)), "far": walk((14, 0), (20, 0), each_s=4)}
    assert meant("people leaving", people) == "far"


def test_each_condition_is_explained():
    query = read("the nearest man within 5 m without a hat")
    subjects = [seen(2, a_man=0.9, a_person_in_a_hat=0.2), seen(9, a_man=0.7)]
    near, far = query.explain(subjects)
    assert near == {
        '"a man"': 0.9,
        "within 5 m": pytest.approx(1),
        '"a person in a hat"': 0.2,
        query.reading: 0.8,
    }
    assert (far['"a person in a hat"'], far[query.reading]) == (None, 0)
    assert query.assess(subjects).scores.tolist() == query.score(subjects).tolist() == [0.8, 0]


def test_an_order_in_time_is_explained_as_one_condition():
    query = read("people who push open the door and then go up the stairs")
    explained = query.explain([did([DOOR], [STAIRS]), did()])
    assert explained == [{query.reading: 0.9}, {query.reading: None}]
