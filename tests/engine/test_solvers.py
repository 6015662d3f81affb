import math
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, SGDRegressor

from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.edits import add_rows, delete_rows
from engine.data.spec import ModelSpec
from engine.data.split import split
from engine.files.opening import open_file
from engine.files.records import from_record, to_record
from engine.fit import fit
from engine.problems import SlopewiseError
from engine.samples import SAMPLES
from engine.solvers.arithmetic import rule, updates
from engine.solvers.batches import shuffled_pools
from engine.solvers.catalogue import SOLVERS
from engine.solvers.descend import descend
from engine.solvers.landscape import Landscape
from engine.solvers.race import Race, surface_of
from engine.solvers.run import Goal, Run
from engine.solvers.settings import SolverSettings
from engine.solvers.standing import standing
from engine.stats.measure import measure
from engine.stats.terms import estimates, term_table

STOCHASTIC = ("sgd", "minibatch")
DETERMINISTIC = [name for name in SOLVERS if name not in STOCHASTIC]
# Stops a stochastic run as soon as it is close enough to count as converged.
PROMPT = Goal(1e-7, 1e-3, 100_000)


def numbers(spec=None, **columns):
    *predictors, target = columns
    return Document(Dataset.of_numbers(columns), replace(ModelSpec.of(target, *predictors), **(spec or {})))


def sample(name, **spec):
    document = next(each for each in SAMPLES if each.name == name).build()
    return document.with_spec(replace(document.spec, **spec))


def drawn(seed, rows=60, logistic=False, **spec):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3)) @ [[1, 0.4, 0], [0, 1, 0], [0, 0, 1]]
    y = x @ [1, -0.7, 0] + random.logistic(size=rows) * (1.5 if logistic else 0.3)
    x, y = x * [1000, 0.01, 3] + [5000, 0, -20], (y > 0) * 1.0 if logistic else y
    spec = {"family": "logistic" if logistic else "linear", **spec}
    return numbers(spec, a=x[:, 0], b=x[:, 1], c=x[:, 2], y=y), x, y


def objective(exact, model):
    """From predictions and the contract's formula, apart from the solvers' own arithmetic."""
    block = exact.tally.rows.block(0)
    scores = model.coefficients @ block.terms
    rows = (
        np.logaddexp(0, scores) - scores * block.target
        if exact.design.is_logistic
        else (scores - block.target) ** 2 / 2
    )
    weights, share = (model.coefficients * block.terms.std(axis=1))[1:], exact.document.spec.l1_share
    return rows.mean() + exact.alpha * (share * np.abs(weights).sum() + (1 - share) / 2 * weights @ weights)


def assert_every_solver_arrives(document):
    exact = fit(document)
    spreads = exact.tally.rows.block(0).terms.std(axis=1)
    for name in SOLVERS:
        found = descend(exact, SolverSettings(name), PROMPT)
        assert found.problems == exact.problems, name
        if name in STOCHASTIC:
            assert objective(exact, found.model) <= 1.001 * objective(exact, exact.model) + 1e-12, name
        else:
            away = (found.model.coefficients - exact.model.coefficients) * spreads
            assert np.linalg.norm(away) <= 1e-6 * np.linalg.norm(exact.model.coefficients * spreads), name


@pytest.mark.parametrize("each", SAMPLES, ids=lambda each: each.name)
def test_every_solver_arrives_on_every_sample(each):
    assert_every_solver_arrives(each.build())


@pytest.mark.parametrize("name", ["Salary_Data.csv", "50_Startups.csv"])
def test_every_solver_arrives_on_the_tutorial_tables(reference_data, name):
    assert_every_solver_arrives(open_file(reference_data / "tutorial" / name).document)


@pytest.mark.parametrize(
    "document",
    [
        numbers(x=1.7e9 + np.arange(5), y=[1, 3, 5, 7, 10]),
        numbers(x1=np.arange(1, 6) * 1e6, x2=[0, 1, 0, 1, 1], y=[3, 10, 7, 14, 17]),
        numbers(x=np.arange(1, 6) * 1e-8, y=np.array([2, 1, 4, 3, 5]) * 1e12),
        numbers({"degree": 3}, x=np.arange(2000, 2007), y=[-27, -8, -1, 0, 2, 8, 27]),
        numbers(x1=[1, 2, 3, 4], x2=[1, 2, 3, 4], y=[3, 5, 8, 9]),
        numbers({"intercept": False}, x=[1, 2, 3, 4], y=[3, 5, 8, 9]),
        drawn(1, logistic=True, penalty="lasso", alpha=0.03)[0],
        drawn(2, penalty="ridge", alpha=0.5)[0],
    ],
    ids=["offset", "mixed units", "tiny and huge", "years", "redundant", "origin", "logistic lasso", "ridge"],
)
def test_every_solver_arrives_on_hard_data(document):
    assert_every_solver_arrives(document)


@pytest.mark.parametrize("name", SOLVERS)
def test_unscaled_descent_hard_case_ends_on_the_line(name):
    found = measure(descend(fit(numbers(x=[1000, 2000, 3000, 4000], y=[3, 5, 7, 9])), SolverSettings(name)))
    assert estimates(found) == pytest.approx([1, 0.002], rel=1e-10)


@pytest.mark.parametrize("name", ["gd", "sgd", "minibatch", "momentum", "adam"])
def test_too_large_a_rate_diverges_and_names_the_remedy(name):
    exact = fit(numbers(x=[1000, 2000, 3000, 4000], y=[3, 5, 7, 9]))
    with pytest.raises(SlopewiseError, match=r"diverged.*Use a learning rate of .*turn scaling on") as raised:
        descend(exact, SolverSettings(name, learning_rate=10, scaled=False))
    assert raised.value.problem.code == "diverged"


@pytest.mark.parametrize("name", DETERMINISTIC)
def test_solvers_match_statsmodels_and_scikit_learn(name):
    document, x, y = drawn(3, logistic=True)
    reference = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-12)
    terms = term_table(measure(descend(fit(document), SolverSettings(name))))
    assert [term.estimate for term in terms] == pytest.approx(reference.params, rel=1e-7)
    assert [term.std_error for term in terms] == pytest.approx(reference.bse, rel=1e-6)
    document, x, y = drawn(4, penalty="elastic-net", alpha=0.2)
    reference = ElasticNet(alpha=0.2, tol=1e-14).fit((x - x.mean(0)) / x.std(0), y)
    slopes = estimates(descend(fit(document), SolverSettings(name)))[1:]
    assert slopes * x.std(0) == pytest.approx(reference.coef_, abs=1e-9)
    assert slopes[2] == 0


@pytest.mark.parametrize("name", STOCHASTIC)
def test_a_full_stochastic_run_gets_most_digits_and_repeats(name):
    exact = fit(sample("jackets"))
    assert estimates(descend(exact, SolverSettings(name))) == pytest.approx(estimates(exact), rel=1e-4)
    first, again, other = (
        descend(fit(sample("salary", seed=seed)), SolverSettings(name), PROMPT).model.coefficients for seed in (1, 1, 2)
    )
    assert first.tolist() == again.tolist() != other.tolist()


def test_an_sgd_step_is_scikit_learns():
    document, x, y = drawn(5)
    run = Run(Landscape(fit(document)), SolverSettings("sgd"), goal=PROMPT).finish()
    offset = run.landscape.coordinates.offsets[0]
    for point in run.points[1:6]:
        step = point.step
        reference = SGDRegressor(penalty=None, learning_rate="constant", eta0=step.rate, max_iter=1, tol=None)
        row = ((x - x.mean(0)) / x.std(0))[step.rows]
        reference.fit(row, y[step.rows], coef_init=step.before[1:].copy(), intercept_init=step.before[0] + offset)
        assert step.weights == pytest.approx([reference.intercept_[0] - offset, *reference.coef_])


def test_a_run_that_is_still_far_says_so_and_gives_no_inference():
    found = measure(descend(fit(sample("jackets")), SolverSettings(learning_rate=1e-9)))
    assert found.problems[0].code == "not-converged"
    assert "Use a learning rate" in found.problems[0].message
    assert all(term.std_error is None and term.p_value is None for term in term_table(found))


@pytest.mark.parametrize(
    ("document", "settings", "words"),
    [
        (numbers(x=[1, 2], y=[1, 3]), SolverSettings("minibatch"), "third row"),
        (numbers({"family": "logistic"}, x=[1, 2, 3, 4], y=[0, 0, 1, 1]), SolverSettings("newton"), "separated"),
        (sample("curve", degree=2, penalty="ridge", alpha=1.0), SolverSettings(scaled=False), "scaling has to stay"),
        (sample("jackets"), SolverSettings("sgd", math.nan), "above 0"),
        (sample("jackets"), SolverSettings("minibatch", batch_size=0), "at least one row"),
        (numbers(x=[1e-120, 2e-120, 4e-120], y=[1, 3, 4]), SolverSettings(scaled=False), "Turn scaling on"),
        (sample("jackets"), SolverSettings("magic"), "no solver"),
    ],
)
def test_what_cannot_run_is_refused_with_the_reason(document, settings, words):
    with pytest.raises(SlopewiseError, match=words):
        descend(fit(document), settings)


@given(st.integers(0, 1000), st.booleans(), st.booleans(), st.sampled_from(["none", "ridge"]))
def test_gradient_and_excess_match_the_objective(seed, logistic, scaled, penalty):
    exact = fit(drawn(seed, logistic=logistic, penalty=penalty, alpha=0.3)[0])
    landscape = Landscape(exact, scaled)
    weights = landscape.default_start()

    def height(at):
        return objective(exact, landscape.model(at))

    sizes = 1e-5 / np.sqrt(landscape.squares.hessian.diagonal())
    differences = [(height(weights + nudge) - height(weights - nudge)) / 2 for nudge in np.diag(sizes)]
    assert landscape.gradient(weights) * sizes == pytest.approx(differences, rel=1e-5, abs=1e-12)
    assert landscape.lowest + landscape.excess(weights) == pytest.approx(height(weights), rel=1e-8)


@pytest.mark.parametrize("name", ["gd", "momentum"])
@pytest.mark.parametrize("scaled", [True, False])
def test_the_marked_limit_is_where_divergence_begins(name, scaled):
    landscape = Landscape(fit(numbers(x=[-1, 0, 2, 3], y=[1, 0, 4, 4])), scaled)
    limit = Run(landscape, SolverSettings(name)).rates.limit
    endings = [Run(landscape, SolverSettings(name, limit * share)).finish().ending for share in (0.98, 1.02)]
    assert endings == ["converged", "diverged"]


def test_a_long_run_keeps_a_short_history_and_advises():
    run = Run(Landscape(fit(numbers(x=1e6 + np.arange(5), y=[1, 3, 5, 7, 10])), False), SolverSettings(scaled=False))
    run.finish()
    assert (run.ending, run.points[-1].number) == ("far", 200_000)
    assert len(run.points) == len(run.path) < 1200
    assert standing(run).advice.settings == SolverSettings()


def test_an_epoch_deals_each_training_row_once_from_all_over_a_large_table():
    x = np.arange(40_000.0)
    y = np.where(x % 1000 == 7, np.nan, 2 * x)
    document = split(numbers(x=x, y=y), 0.2, 0)
    document = document.with_data(delete_rows(document.data, np.arange(100)))
    landscape = Landscape(fit(document))
    pools = list(islice(shuffled_pools(landscape, np.random.default_rng(0)), 3))
    used = np.flatnonzero((document.data.flags.to_array() == 0) & ~np.isnan(y))
    assert sorted(np.concatenate([ids for ids, _, _ in pools])) == used.tolist()
    ids, terms, target = pools[0]
    assert terms[:, 1] == pytest.approx((x[ids] - x[used].mean()) / x[used].std())
    assert target + landscape.fit.design.target.anchor == pytest.approx(y[ids])
    assert abs(terms[:, 1].mean()) < 0.05


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize(
    ("document", "within"),
    [
        (sample("jackets"), 1e-9),
        (sample("startups", penalty="ridge", alpha=1.0), 0.01),
        (sample("few_matter", alpha=0.3), 0.06),
        (sample("pass_fail"), 0.06),
    ],
    ids=["squared", "ridge", "lasso", "logistic"],
)
def test_contours_join_lines_of_equal_loss(document, within, scaled):
    exact = fit(document)
    surface = surface_of(exact, scaled, None)
    landscape, lowest = surface.landscape, objective(exact, exact.model)
    levels = []
    for ring in surface.curves:
        models = [landscape.model(surface.weights_at(x, y, landscape.best)) for x, y in ring[::4]]
        heights = np.array([objective(exact, model) for model in models]) - lowest
        assert heights == pytest.approx(heights.mean(), rel=within)
        levels.append(heights.mean())
    assert all(inner < outer for inner, outer in pairwise(levels))


def test_axes_are_in_the_datas_units():
    exact = fit(sample("jackets"))
    scaled, raw = (surface_of(exact, on, None) for on in (True, False))
    assert (scaled.labels, raw.labels) == (["slope", "height at mean x"], ["slope", "intercept"])
    assert scaled.best == pytest.approx([estimates(exact)[1], 8300 / 6])
    assert raw.best == pytest.approx(estimates(exact)[::-1])


@pytest.mark.parametrize(("penalty", "power"), [("ridge", 2), ("lasso", 1)])
def test_the_penalty_outline_is_a_circle_or_diamond_through_the_fit(penalty, power):
    document, x, _ = drawn(7, penalty=penalty, alpha=0.1)
    surface = surface_of(fit(document), True, None)
    sizes = (np.abs(np.vstack([surface.best, surface.budget]) * x.std(0)[:2]) ** power).sum(axis=1)
    assert sizes == pytest.approx(sizes[0])


def test_an_edit_carries_the_same_curve_on_to_the_new_fit():
    document = sample("curve", degree=3)
    race = Race.of(surface_of(fit(document), True, None), SolverSettings(rivals=("adam",)), None)
    race.record(race.work(math.inf))
    edited = document.with_data(add_rows(document.data, 9, {"fertiliser": 30 + np.arange(9), "harvest": 70}))
    carried = race.carried_to(surface_of(fit(edited), True, None), 5)
    assert carried.landscape.fit.design != race.landscape.fit.design
    for old, new in zip(race.runs, carried.runs, strict=True):
        before, after = (run.landscape.model(run.path[5]).values(edited.data) for run in (old, new))
        assert after == pytest.approx(before)
        assert new.finish().ending == "converged"
    assert race.carried_to(surface_of(fit(sample("curve")), True, None), 5) is None


def test_the_arithmetic_is_what_a_student_would_write():
    run = Run(Landscape(fit(numbers(x=[1, 2, 3], y=[2, 4, 9])), False), SolverSettings("gd", 0.1), np.array([-4.0, 0]))
    point = run.finish().points[1]
    assert rule(run.solver, point) == "old − rate × gradient = new"
    assert [(update.title, update.sum) for update in updates(point, (1, 0))] == [
        ("intercept", "0 − 0.1 × (−5) = 0.5"),
        ("slope", "0 − 0.1 × (−12.33) = 1.233"),
    ]


def test_settings_survive_a_project():
    settings = SolverSettings("minibatch", 0.03, False, 8, ("gd", "adam"))
    assert from_record(SolverSettings, to_record(settings)) == settings
