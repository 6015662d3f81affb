"""The model table: whole-fit figures for the training and test rows. The screen and every export read it."""

import math
from dataclasses import dataclass

import numpy as np

from ..fit import Fit
from .measure import training_errors
from .metrics import Errors, Ranking
from .terms import defined

Figures = dict[str, float | None]


@dataclass(frozen=True)
class Metric:
    label: str
    meaning: str
    per_row: bool = False  # known only once the fit is measured


METRICS = {
    "n": Metric("n", "The number of rows used."),
    "r2": Metric("R²", "The share of the target's variation that the model explains: 1 is all, 0 is none."),
    "adjusted_r2": Metric("Adjusted R²", "R² less what the number of terms would explain by chance."),
    "mse": Metric("MSE", "Mean squared error: the squared residuals summed and divided by n."),
    "rmse": Metric("RMSE", "The square root of MSE: a typical miss, in the target's units."),
    "mae": Metric("MAE", "Mean absolute error: the average miss, in the target's units.", per_row=True),
    "residual_sd": Metric("Residual SD", "The estimated spread of the errors, allowing for the terms fitted."),
    "f": Metric("F", "Tests all slopes together against a model with none."),
    "f_p_value": Metric("p of F", "The chance of an F this large if no predictor mattered."),
    "log_loss": Metric("Log-loss", "The average surprise at the true class: lower is better, 0.693 is a coin toss."),
    "accuracy": Metric("Accuracy", "The share of rows classed rightly at the threshold.", per_row=True),
    "auc": Metric("AUC", "The chance that a positive row gets a higher probability than a negative.", per_row=True),
    "pseudo_r2": Metric("Pseudo R²", "McFadden's: the share of a constant guess's log-loss that the model removes."),
    "aic": Metric("AIC", "Fit with a charge for each term. Lower is better, among models of the same rows."),
    "bic": Metric("BIC", "Like AIC, with a charge that grows with the number of rows."),
}


@dataclass(frozen=True)
class ModelTable:
    """Keyed as `METRICS`. None is undefined, or not yet measured."""

    train: Figures
    test: Figures | None


def model_table(fit: Fit, with_inference: bool = True) -> ModelTable:
    threshold, measures = fit.document.spec.threshold, fit.measures
    train: Figures
    if measures:
        train = _figures(measures.train, threshold)
    elif fit.design.is_logistic:
        train = {"n": fit.count, "log_loss": fit.solution.total_loss / fit.count, "accuracy": None, "auc": None}
    else:
        train = _figures(training_errors(fit), threshold)
    if with_inference:
        train |= _logistic_inference(fit) if fit.design.is_logistic else _linear_inference(fit)
    return ModelTable(train, _figures(measures.test, threshold) if measures and measures.test else None)


def why_undefined(fit: Fit, key: str) -> str:
    if key in ("r2", "adjusted_r2") and (training_errors(fit).r2 is None or key == "r2"):
        return "Undefined: the target does not vary in these rows."
    if key == "auc":
        return "Undefined: these rows hold only one class."
    if fit.alpha:
        return "Not given for a penalised fit, where the classical formulas do not hold."
    if fit.solution.outcome != "converged":
        return "Undefined: the fit has no finite best coefficients."
    return "Undefined: the fit passes through every point."


def _figures(quality: Errors | Ranking, threshold: float) -> Figures:
    if isinstance(quality, Ranking):
        accuracy = quality.confusion(threshold).accuracy
        return {"n": quality.count, "log_loss": quality.log_loss, "accuracy": accuracy, "auc": quality.auc}
    errors = {"mse": quality.mse, "rmse": quality.rmse, "mae": quality.mae}
    return {"n": quality.count, "r2": quality.r2, "adjusted_r2": None, **errors}


def _criteria(fit: Fit, deviance: float) -> Figures:
    terms = len(fit.solution.terms)
    return {"aic": deviance + 2 * terms, "bic": deviance + math.log(fit.count) * terms}


def _logistic_inference(fit: Fit) -> Figures:
    share = float(fit.moments.means[-1])
    guess = -fit.count * (share * math.log(share) + (1 - share) * math.log1p(-share))
    criteria = {"aic": None, "bic": None} if fit.solution.root is None else _criteria(fit, 2 * fit.solution.total_loss)
    return {"pseudo_r2": 1 - fit.solution.total_loss / guess, **criteria}


def _linear_inference(fit: Fit) -> Figures:
    from scipy import special  # slow to import, and not needed until p-values are

    figures: Figures = dict.fromkeys(("adjusted_r2", "residual_sd", "f", "f_p_value", "aic", "bic"))
    spare, errors = fit.model.degrees_of_freedom, training_errors(fit)
    if spare is None:
        return figures
    figures["residual_sd"] = math.sqrt(fit.model.residual_variance)
    if errors.r2 is not None:
        figures["adjusted_r2"] = 1 - (1 - errors.r2) * (fit.count - fit.design.intercept) / spare
    if errors.mse:
        slopes = len(fit.solution.terms) - fit.design.intercept
        if (f := _f_statistic(fit, errors, slopes)) is not None:
            figures |= {"f": f, "f_p_value": defined(float(special.fdtrc(slopes, spare, f)))}
        figures |= _criteria(fit, fit.count * (math.log(2 * math.pi * errors.mse) + 1))
    return figures


def _f_statistic(fit: Fit, errors: Errors, slopes: int) -> float | None:
    """With robust errors, the Wald form."""
    if fit.document.spec.errors == "classical":
        return defined(max(errors.total_squares - errors.squares, 0) / slopes / fit.model.residual_variance)
    if fit.measures is None or fit.model.covariance_root is None:
        return None
    terms = fit.solution.terms[-slopes:]
    sizes = np.linalg.norm(fit.model.covariance_root[terms], axis=1)
    if not sizes.all():
        return None
    whitened = np.linalg.lstsq(fit.model.covariance_root[terms] / sizes[:, None], fit.model.coefficients[terms] / sizes)
    return defined(whitened[0] @ whitened[0] / slopes)
