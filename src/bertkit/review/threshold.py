"""Choose the confidence below which a person should look at a result."""

import numpy as np

NEVER_SURE = 2.0  # above every score
_CONFIDENCE = 0.85  # that the covered rows' true accuracy is at the target or over it


def coverage_curve(scores: np.ndarray, is_right: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each distinct score, from the top: the score, the rows at or above it, and how many are right."""
    order = np.argsort(-scores, kind="stable")
    lasts = np.flatnonzero(np.diff(scores[order], append=-1))
    return scores[order][lasts], lasts + 1, is_right[order].cumsum()[lasts]


def fit_threshold(scores: np.ndarray, is_right: np.ndarray, target: float) -> float:
    """The lowest score above which accuracy meets the target, by its Clopper-Pearson lower bound."""
    from scipy.stats import beta

    thresholds, covered, right = coverage_curve(scores, is_right)
    meets = np.flatnonzero(beta.ppf(1 - _CONFIDENCE, right, covered - right + 1) >= target)
    return float(thresholds[meets[-1]]) if len(meets) else NEVER_SURE
