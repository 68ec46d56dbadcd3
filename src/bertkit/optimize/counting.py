"""Fit the lexicon, which takes seconds, and so can learn from far more rows than the other exits."""

import warnings
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from bertkit.data.chunks import chunks
from bertkit.inference.batching import Batch, pack
from bertkit.network.lexicon import Lexicon, distinct, terms
from bertkit.tasks.calibration import fit_temperature
from bertkit.text import Window

_CPU = torch.device("cpu")
_PIECES_AT_ONCE = 100_000
_MOST_WEIGHTS, _MOST_PIECES_TIMES_LABELS = 16_000_000, 200_000_000  # bounds on the file's size, and on the time to fit
_TOO_STRANGE, _TOO_SHORT = 0.04, 0.005  # the shares of the measured texts that count as unfamiliar


def fit_lexicon(windows: Sequence[Window], targets: Sequence[int], unseen: Sequence[Window], wanted: Tensor) -> Lexicon:
    """`wanted` has the full model's probabilities for `unseen`, which show how sure to be, and what is familiar."""
    labels = wanted.shape[1]
    windows = next(chunks(windows, len, _MOST_PIECES_TIMES_LABELS // labels))
    lexicon = _count(windows, labels)
    _weigh(lexicon, windows, targets[: len(windows)])
    ids, _, layout = pack(unseen, _CPU)
    entries, _ = lexicon.features(ids, layout)
    lexicon.unknown_share = (entries == 0).float().mean()
    lexicon.most_strangeness = lexicon.strangeness(entries, layout).quantile(1 - _TOO_STRANGE, interpolation="higher")
    lexicon.fewest_pieces = layout.edges.diff().float().quantile(_TOO_SHORT, interpolation="lower")
    temperature = fit_temperature(lexicon.read(ids, layout)[0].numpy(), wanted.cpu().numpy())
    lexicon.weight /= temperature
    lexicon.bias /= temperature
    return lexicon


def _count(windows: Sequence[Window], labels: int) -> Lexicon:
    """The commonest of the terms that two windows or more have, with no weights yet."""
    found = torch.cat([distinct(terms(ids, layout), layout)[0] for ids, _, layout in _batches(windows)])
    each, counts = np.unique(found.numpy(), return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[: min((counts >= 2).sum(), _MOST_WEIGHTS // labels)])
    known = torch.from_numpy(np.r_[-1, each[kept]])
    rarity = torch.from_numpy(np.log(len(windows) / np.r_[1, counts[kept]]) + 1).float()
    limits = dict.fromkeys(("unknown_share", "most_strangeness", "fewest_pieces"), torch.zeros(()))
    return Lexicon(
        known=known, rarity=rarity, weight=torch.zeros(len(known), labels), bias=torch.zeros(labels), **limits
    )


def _weigh(lexicon: Lexicon, windows: Sequence[Window], targets: Sequence[int]) -> None:
    from scipy import sparse
    from sklearn.svm import LinearSVC

    if len(set(targets)) < 2:
        return
    parts = []
    for ids, _, layout in _batches(windows):
        entries, values = (own.flatten() for own in lexicon.features(ids, layout))
        cells = (values * (entries > 0)).double().numpy(), entries.int().numpy(), 2 * layout.edges.numpy()
        parts.append(sparse.csr_matrix(cells, shape=(len(layout.lengths), len(lexicon.known))))
        parts[-1].sum_duplicates()
    with warnings.catch_warnings(action="ignore"):  # a fit that has not quite converged is measured like any other
        machine = LinearSVC(C=0.5, random_state=0).fit(sparse.vstack(parts), targets)
    weight, bias = torch.tensor(machine.coef_.T).float(), torch.tensor(machine.intercept_).float()
    if len(machine.classes_) == 2:  # for which there is one margin
        weight, bias = torch.cat([-weight, weight], dim=1), torch.cat([-bias, bias])
    lexicon.bias.fill_(-1)  # the margin of a label that is wrong, for those that no row has
    lexicon.weight[:, machine.classes_], lexicon.bias[machine.classes_] = weight, bias


def _batches(windows: Sequence[Window]) -> Iterator[Batch]:
    return (pack(group, _CPU) for group in chunks(windows, len, _PIECES_AT_ONCE))
