"""Make probabilities mean what they say."""

import numpy as np

_FEWEST_ROWS = 20


def softmax(logits: np.ndarray) -> np.ndarray:
    exponentials = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
    return exponentials / exponentials.sum(-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits, dtype=np.float64))


def fit_temperature(logits: np.ndarray, targets: np.ndarray) -> float:
    """The divisor of `[rows, labels]` logits that makes the targets, labels or probabilities, most likely.

    The targets allow for one more mistake than was seen, or a small set with none would call for certainty.
    """
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    if len(targets) < _FEWEST_ROWS:
        return 1.0
    doubt = 1 / (len(targets) + 2)
    wanted = targets if targets.ndim == 2 else targets[:, None] == np.arange(logits.shape[1])

    def loss(log_temperature: float) -> float:
        logs = log_softmax(logits.astype(np.float64) / np.exp(log_temperature), axis=-1)
        return -((1 - doubt) * (logs * wanted).sum(1).mean() + doubt * logs.mean())

    return float(np.exp(minimize_scalar(loss, bounds=(np.log(0.1), np.log(10)), method="bounded").x))
