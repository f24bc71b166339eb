import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sidecite.engine.clicks import Rate, Report, Scope, report_clicks
from sidecite.engine.clicks.statistics import chi_squared
from sidecite.engine.records import Task
from tests.support.clicks import fill_log, row, rows


@st.composite
def rates(draw, fewest_clicks=0):
    clicks, others = draw(st.integers(fewest_clicks, 5000)), draw(st.integers(fewest_clicks + 1, 5000))
    return Rate("", clicks + others, clicks)


def breakdown(report, by):
    return next(each for each in report.breakdowns if each.by == by)


def test_the_papers_overall_figure():
    overall = Rate("all", 148_088, 719)
    described = Report(0, overall, []).describe(overall)
    assert described == "0.49% (95% interval 0.45% to 0.52%): 719 clicks on 148,088 impressions"


@given(rates())
def test_intervals_agree_with_scipy(rate):
    expected = stats.binomtest(rate.clicks, rate.impressions).proportion_ci(method="wilson")
    assert rate.interval == pytest.approx(tuple(expected))


@given(st.lists(rates(fewest_clicks=200), min_size=2, max_size=5))
def test_chi_squared_agrees_with_scipy(groups):
    table = [(rate.clicks, rate.impressions - rate.clicks) for rate in groups]
    expected = stats.chi2_contingency(table, correction=False)
    assert chi_squared(groups) == pytest.approx((expected.statistic, expected.dof, expected.pvalue), abs=1e-6)


@pytest.mark.parametrize(
    "counts", [[(20, 10), (20, 2)], [(900, 0), (900, 0)], [(50, 50), (50, 50)], [(900, 5), (900, 1)]]
)
def test_too_little_data_is_not_tested(counts):
    assert chi_squared(Rate("", *each) for each in counts) is None


def test_rates_are_broken_down_and_compared(tmp_path):
    fill_log(
        tmp_path,
        rows("a", 200, 40, algorithm="aae", task="citations")
        + rows("b", 200, 10, algorithm="blend", arm="random", time="2026-03-06T12:00:00Z")
        + [row("c", 12, dismissed=1, algorithm="svd"), row("c", 40, copied=1, opened=1, algorithm="svd")],
    )
    report = report_clicks()
    assert (report.requests, report.overall) == (41, ("all", 402, 51))
    algorithms = breakdown(report, "algorithm")
    assert algorithms.rates == [("aae", 200, 40), ("blend", 200, 10), ("svd", 2, 1)]
    assert [report.is_enough(rate) for rate in algorithms.rates] == [True, True, False]
    assert algorithms.verdict == (
        "The rates differ (chi-squared 20.57, df 1, p < 0.001; 1 algorithm left out for too little data)."
    )
    assert breakdown(report, "arm").rates == [("learner", 202, 41), ("random", 200, 10)]
    assert breakdown(report, "task").rates == [("citations", 200, 40), ("related", 202, 11)]
    ranks = breakdown(report, "rank")
    assert ranks.rates == [*((str(rank), 40, 5) for rank in range(1, 11)), ("11+", 2, 1)]
    assert ranks.verdict.startswith("The rates show no clear difference")
    assert [rate[1:] for rate in breakdown(report, "day").rates] == [(202, 41), (200, 10)]
    assert report_clicks(Scope(task=Task.RELATED, arm="learner"))[:2] == (1, ("all", 2, 1))


@pytest.mark.parametrize(
    ("last", "by", "names"),
    [
        ("2026-04-15", "week", ["2026-03-02", "2026-04-13"]),
        ("2027-01-15", "month", ["2026-03", "2027-01"]),
        ("2031-06-15", "year", ["2026", "2031"]),
    ],
)
def test_a_longer_log_is_reported_in_longer_periods(tmp_path, last, by, names):
    fill_log(tmp_path, [row(), row("r2", time=f"{last}T12:00:00Z")])
    periods = breakdown(report_clicks(), by)
    assert [rate.name for rate in periods.rates] == names
    assert periods.verdict.startswith("Too little data")


def test_the_arms_are_compared_without_pinned_requests(tmp_path):
    fill_log(tmp_path, rows("a", 100, 20) + rows("b", 100, 90, arm="pinned"))
    assert breakdown(report_clicks(), "arm").test is None
    fill_log(tmp_path, rows("c", 100, 20, arm="random"))
    arms = breakdown(report_clicks(), "arm")
    assert len(arms.rates) == 3
    assert arms.verdict == "Learner and random show no clear difference (chi-squared 0.00, df 1, p = 1.000)."
