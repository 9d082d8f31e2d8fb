"""From beliefs to the people who are published."""

from collections.abc import Collection, Mapping

from scipy.special import logit

_LOYALTY_LOG_ODDS = 0.3
_RIVAL_LOG_ODDS = 2.0


def choose(
    beliefs: Mapping[int, float], before: Collection[int], *, threshold: float, most: int
) -> list[int]:
    """Give the ids to publish, best first.

    Whoever was published `before` stays until clearly under the threshold. When only `most` may
    be published, they also stay until a rival is clearly better.
    """
    odds = {key: float(logit(min(max(value, 1e-6), 0.99))) for key, value in beliefs.items()}
    bar = float(logit(threshold))
    chosen = [key for key in odds if odds[key] + _LOYALTY_LOG_ODDS * (key in before) > bar]
    if most:
        chosen.sort(key=lambda key: -odds[key] - _RIVAL_LOG_ODDS * (key in before))
        del chosen[most:]
    return sorted(chosen, key=lambda key: -beliefs[key])
