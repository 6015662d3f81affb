"""The figures in docs/checks.md: error rates on the tests' synthetic data, and time on a million rows."""

import timeit
from collections import Counter
from functools import partial

import numpy as np

from engine.stats.checks import run_checks
from tests.engine.fitting import fitted
from tests.engine.test_check_verdicts import FALSE_ALARM_CASES, FAULT_CASES, alarms

if __name__ == "__main__":
    for make, rows in FALSE_ALARM_CASES:
        raised = Counter(key for seed in range(1000) for key in alarms(make(rows, seed)))
        print(f"{make.__name__}, {rows} rows: false alarms in 1,000: {dict(raised)}")
    for make, rows, fault in FAULT_CASES:
        caught = sum(fault in alarms(make(rows, seed, fault)) for seed in range(200))
        print(f"{make.__name__}, {rows} rows: {fault} caught in {caught / 200:.1%}")
    for predictors, family in ((1, "linear"), (20, "linear"), (20, "logistic")):
        *xs, noise = np.random.default_rng(0).normal(size=(predictors + 1, 1_000_000))
        y = sum(xs) / 3 + noise
        columns = {f"x{number}": x for number, x in enumerate(xs)} | {"y": y if family == "linear" else y > 0}
        seconds = min(timeit.repeat(partial(run_checks, fitted(columns, family=family)), number=1, repeat=4))
        print(f"{family}, 1,000,000 rows, {predictors} predictors: {seconds:.2f} s")
