"""The phrases that say how someone moves, and what each means."""

from re import Match

from ormot_ros.language import facts
from ormot_ros.language.conditions import All, Condition, Then
from ormot_ros.language.patterns import Meaning, side_of
from ormot_ros.language.places import clock

_FORWARD = facts.heading("moving the way the robot faces", 0)
_BACKWARD = facts.heading("moving against the way the robot faces", 180)


def _sideways(match: Match[str]) -> Condition:
    side = side_of(match)
    return facts.heading(f"moving to the robot's {side}", 90 if side == "left" else -90)


def _across(match: Match[str]) -> Condition:
    return facts.ACROSS[side_of(match)]


def _wrapping(match: Match[str]) -> Condition:
    return facts.CROSSING_FROM[side_of(match)]


def _edge_to_edge(match: Match[str]) -> Condition:
    side = side_of(match)
    return Then(facts.edge(side), facts.edge("right" if side == "left" else "left"))


def _round_the_clock(match: Match[str]) -> Condition:
    return Then(*map(clock, match.groups()))


MOTIONS: dict[str, Meaning] = {
    "<gait>( <pace>)?( around| about| along)?|in (motion|movement)|on the move": facts.MOVING,
    "stand( upright)?( still| motionless| in place| around)?": All(facts.STILL, facts.UPRIGHT),
    "still|stationary|motionless|static": facts.STILL,
    "(stop|halt|pause)( walk| move| run)?|come to a (stop|halt)": facts.STOPPING,
    "(start|begin)( to)? <gait>": facts.STARTING,
    "approach( <robot>)?|oncoming|come this way": facts.APPROACHING,
    "<go> (right )?(towards?|up to|over to|to|at) <robot>": facts.APPROACHING,
    "(<go>|get) (closer|nearer)( to <robot>)?": facts.APPROACHING,
    "(<go>|get|backs?|backing)( farther| further)? away( from <robot>)?": facts.RECEDING,
    "(recede|retreat)( from <robot>)?|(leave|left) <robot>": facts.RECEDING,
    "(pass( by)?|<go> (right )?(past|by))( <robot>)?|overtake <robot>": facts.PASSING,
    "<go> ((to|towards?) (<robot's> )?)?<side>(wards?| side)?": _sideways,
    "<go> from (the )?(left|right) to (the )?<side>": _sideways,
    "<go> (to|towards?) the <side> (<edge>( of <view>)?|(side )?of <view>)": _across,
    "<go> from (the )?<hour>(<o'clock>)? to (the )?<hour><o'clock>": _round_the_clock,
    "<go> from the <side> <edge>( of <view>)? to <other edge>": _edge_to_edge,
    "(<go>|circle) clockwise( a?round <robot>)?": facts.ACROSS["right"],
    "(<go>|circle) (anti|counter) ?clockwise( a?round <robot>)?": facts.ACROSS["left"],
    "<go> in the same direction as <robot>": _FORWARD,
    "<go> in the opposite direction (to|of|from) <robot>": _BACKWARD,
    "follow <robot>": All(facts.sector("behind the robot", 180, 60), facts.APPROACHING),
    "(cross|(<go>|pass) (across|over|through)) <seam>": facts.CROSSING,
    "wrap(s|ped|ping)? a?round( <view>)?": facts.CROSSING,
    "<go out> <by> 1 <part>( of <view>)?<and> <come in> <by> <other edge>": facts.CROSSING,
    "<go out>( <by>)? <an edge><and> <come in>( <by> <other edge>)?": _wrapping,
    "cross( <seam>)? from the <side> <edge> to <other edge>": _wrapping,
    "<go out>( <by>)? <an edge>": lambda match: facts.going_out(side_of(match)),
    "cross the <side> <edge>( of <view>)?": lambda match: facts.going_out(side_of(match)),
    "<come in> <by> <an edge>": lambda match: facts.coming_in(side_of(match)),
    "<go out><and> <re-enter>( (in |into |to )?<view>)?": facts.RETURNING,
    "reappear|<re-enter> (in |into |to )?<view>": facts.RETURNING,
    "(enter|appear in|<go> into) <view>|enter|appear|arrive|<go> in": facts.ENTERING,
    "(leave|left|exit|(disappear|vanish) from|<go> out of) <view>": facts.LEAVING,
    "leave|exit|disappear|<go> (out|off)": facts.LEAVING,
}
PATHS: dict[str, Meaning] = {
    "(towards?|up to) <robot>": facts.APPROACHING,
    "away from <robot>": facts.RECEDING,
    "past <robot>": facts.PASSING,
}
MANNERS = {
    **dict.fromkeys(("walk", "stroll", "wander"), facts.WALKING),
    **dict.fromkeys(("run", "jog", "sprint"), facts.RUNNING),
    **dict.fromkeys(("hurry", "rush", "quickly", "fast", "briskly", "rapidly"), facts.FAST),
    "slowly": facts.SLOW,
}
"""Words within a phrase of motion that say how fast it is."""
