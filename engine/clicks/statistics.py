"""Click-through rates, their confidence intervals, and whether they differ."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Z_95 = 1.959963984540054
# The usual conditions under which the normal and chi-squared approximations hold.
FEWEST_IMPRESSIONS = 30
FEWEST_EXPECTED = 5


class Rate(NamedTuple):
    name: str
    impressions: int
    clicks: int

    @property
    def rate(self) -> float:
        return self.clicks / self.impressions if self.impressions else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest when clicks are rare."""
        shown, clicks, square = self.impressions, self.clicks, Z_95**2
        centre = (clicks + square / 2) / (shown + square)
        reach = Z_95 * math.sqrt(clicks * (1 - self.rate) + square / 4) / (shown + square)
        return centre - reach if clicks else 0.0, centre + reach if clicks < shown else 1.0

    def is_enough(self, expected_rate: float) -> bool:
        """Whether there are enough impressions to tell this rate from the expected one."""
        rarer = min(expected_rate, 1 - expected_rate)
        return (
            self.impressions >= FEWEST_IMPRESSIONS and round(self.impressions * rarer, 9) >= FEWEST_EXPECTED
        )


class ChiSquared(NamedTuple):
    statistic: float
    freedom: int
    p: float


def pooled(rates: Iterable[Rate], name: str = "all") -> Rate:
    rates = list(rates)
    return Rate(name, sum(rate.impressions for rate in rates), sum(rate.clicks for rate in rates))


def chi_squared(rates: Iterable[Rate]) -> ChiSquared | None:
    """Pearson's test that the rates are equal, among those with enough data; None if fewer than two have."""
    from scipy.special import chdtrc

    tested = sorted(rates, key=lambda rate: -rate.impressions)
    while tested and not tested[-1].is_enough(pooled(tested).rate):
        tested.pop()
    if len(tested) < 2:
        return None
    common = pooled(tested).rate
    statistic = sum(each.impressions * (each.rate - common) ** 2 for each in tested) / (common * (1 - common))
    return ChiSquared(statistic, len(tested) - 1, float(chdtrc(len(tested) - 1, statistic)))


def percent(share: float) -> str:
    """Two decimals for the small rates that are usual online, one otherwise."""
    return f"{share:.2%}" if 0 < share < 0.1 else f"{share:.1%}"
