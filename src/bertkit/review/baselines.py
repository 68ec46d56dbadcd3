"""What simple methods score on the same rows, to show what BERT adds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from bertkit.records import Classification
from bertkit.tasks import Example
from bertkit.tasks.classify import Classify

MAJORITY, TFIDF = "Most common label", "TF-IDF and a linear model"
_MOST_ROWS = 30_000
_MOST_CHARACTERS = 5_000


def baselines(task: Classify, training: Sequence[Example], scored: Sequence[Example]) -> dict[str, dict[str, float]]:
    """Without training rows, the most common label is that of the scored rows, and TF-IDF is left out."""
    training = training[:: len(training) // _MOST_ROWS + 1]
    labels = task.true_labels(training)
    most_common = Counter(labels or task.true_labels(scored)).most_common(1)[0][0]
    guesses = {MAJORITY: [most_common] * len(scored)}
    if len(set(labels)) > 1:
        from sklearn.linear_model import SGDClassifier

        weighting, features = word_features(training)
        model = SGDClassifier(random_state=0, max_iter=15, tol=None, average=True).fit(features, labels)
        guesses[TFIDF] = model.predict(weighting.transform(map(plain_text, scored))).tolist()
    plain = Classify(task.labels)
    return {
        name: plain.metrics(scored, [Classification(label=label, score=1, scores={}, truncated=False) for label in own])
        for name, own in guesses.items()
    }


def word_features(examples: Sequence[Example]) -> tuple[Any, Any]:
    """A fitted TF-IDF weighting of words and word pairs, and the examples' features."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Each Chinese or Japanese character counts as a word, since no spaces part them.
    words = r"[\u3005-\u30ff\u3400-\u9fff]|[^\W\u3005-\u30ff\u3400-\u9fff]+|[^\w\s.,'\"]|^\W"
    weighting = TfidfVectorizer(token_pattern=words, ngram_range=(1, 2), sublinear_tf=True, max_features=200_000)
    return weighting, weighting.fit_transform(map(plain_text, examples))


def plain_text(example: Example) -> str:
    return " ".join(text[:_MOST_CHARACTERS] for text in example.texts).replace("<br />", " ")
