"""The time that SGD takes to come within 0.1% of the best loss, beside scikit-learn's on scaled data."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import SGDRegressor

from engine.fit import fit
from engine.solvers.descend import descend
from engine.solvers.run import CLOSE_LOSS, Goal
from engine.solvers.settings import SolverSettings

from .common import Row, document_of, synthetic, timed

FIRST_WITHIN = Goal(distance=0, loss_share=CLOSE_LOSS, patience=10**6)


def run() -> Iterator[Row]:
    x, y = synthetic(10**6, 20)
    document, scaled = document_of(x, y), (x - x.mean(axis=0)) / x.std(axis=0)
    ceiling = (1 + CLOSE_LOSS) * fit(document).solution.total_loss
    # Its best case: one averaged epoch, with the scaling not timed. With its defaults it stalls above 0.1%.
    peer, model = timed(lambda: SGDRegressor(penalty=None, average=True, max_iter=1, tol=None).fit(scaled, y), 3)
    assert np.square(model.predict(scaled) - y).sum() <= ceiling
    for solver, title in (("sgd", "SGD"), ("minibatch", "Mini-batch")):
        # Ours includes the exact fit, from which it takes the scaling and the yardstick.
        ours, found = timed(lambda solver=solver: descend(fit(document), SolverSettings(solver), FIRST_WITHIN), 3)
        assert np.square(found.model.values(document.data) - y).sum() <= ceiling
        yield Row(f"{title} to within 0.1%, 1M × 20", ours, "SGDRegressor", peer, 1)
