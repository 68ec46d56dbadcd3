"""What people call their columns."""

import re
from collections.abc import Iterable

from bertkit.data.cells import folded


def name_key(name: str) -> str:
    """Equal for `Gold Label`, `gold_label` and `goldLabel`."""
    return re.sub(r"[\s_#-]", "", folded(name))


def unique_names(names: Iterable[str]) -> list[str]:
    """A blank name becomes its position, and a repeated one gets `_2`, `_3` and so on."""
    unique: dict[str, str] = {}
    for position, typed in enumerate(names, 1):
        name = stem = typed if typed.strip() else str(position)
        copies = 1
        while name in unique:
            copies += 1
            name = f"{stem}_{copies}"
        unique[name] = name
    return list(unique)


def _keys(names: str) -> list[str]:
    return [name_key(name) for name in names.split()]


# Within each kind, a name from the first list wins over any from the second.
SURE_TEXTS = _keys("text テキスト")
TEXTS = SURE_TEXTS + _keys(
    "texts sentence review comment content body message tweet document utterance question query feedback "
    "sentences reviews comments messages tweets "
    "description abstract review_text comment_text tweet_text full_text texte texto "
    "本文 文 文章 レビュー コメント 内容 感想 口コミ 質問 発話"
)
SURE_LABELS = _keys("gold_label label labels ラベル 正解ラベル 正解")
LABELS = SURE_LABELS + _keys(
    "class category target sentiment intent topic polarity emotion tag tags is_duplicate quality "
    "score rating stars similarity カテゴリ カテゴリー 分類 クラス 感情 極性 評価 スコア 類似度"
)
_PAIRS = (
    "sentence1 sentence2, sentence_a sentence_b, text1 text2, text_a text_b, text text_pair, text pair, text text2, "
    "question1 question2, #1_string #2_string, premise hypothesis, question sentence, question context, "
    "question passage, query passage, query document, 文1 文2, テキスト1 テキスト2, 前提 仮説"
)
PAIRS = [_keys(pair) for pair in _PAIRS.split(",")]
NEITHER = _keys(
    "id idx index unnamed:0 row file filename date timestamp url predicted_label suggested suspicion evidence 番号 日付"
)
KNOWN = {*TEXTS, *LABELS, *NEITHER, *(name for pair in PAIRS for name in pair)}
