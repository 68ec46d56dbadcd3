import pytest

from bertkit.data import Columns, find_columns, open_table
from bertkit.errors import InputError

KINDS = {
    "prose": lambda n: f"The parcel number {n} came on time and in one piece.",
    "japanese": lambda n: f"{n}番目の荷物は時間どおりに届きました。",
    "word": lambda n: "ok" + "abcdefgh"[n % 8] + "abcdefgh"[n // 8 % 8],
    "class": lambda n: ["good", "bad", "mixed"][n % 3],
    "sorted": lambda n: "early" if n < 1100 else "late",
    "bit": lambda n: str(n % 2),
    "score": lambda n: f"{n * 7 % 50 / 10}".replace(".", ","),
    "id": lambda n: str(n + 100),
    "source": lambda n: f"ab0{n // 10}",
    "sparse": lambda n: "" if n % 4 else "*",
    "date": lambda n: f"2020-01-{n % 28 + 1:02} 10:00",
}


@pytest.fixture
def table(saved):
    def make(header, kinds, rows=40):
        lines = [[KINDS[kind](n) for kind in kinds.split()] for n in range(rows)]
        lines = [header.split(","), *lines] if header else lines
        return open_table(saved("".join("\t".join(line) + "\n" for line in lines), "a.tsv"))

    return make


@pytest.mark.parametrize(
    ("header", "kinds", "texts", "label"),
    [
        ("id, Text ,LABEL", "id prose class", " Text ", "LABEL"),
        ("title,body,category", "prose prose class", "body", "category"),
        ("review,Meinung", "bit prose", "Meinung", "review"),
        (
            "genre,sentence1,sentence2,label1,gold_label",
            "class prose prose class class",
            "sentence1,sentence2",
            "gold_label",
        ),
        ("Quality,#1 ID,#1 String,#2 String", "bit id prose prose", "#1 String,#2 String", "Quality"),
        ("question,sentence,label", "prose prose bit", "question,sentence", "label"),
        ("hypothesis,premise,score", "prose prose score", "premise,hypothesis", "score"),
        ("claim_a,claim_b,same", "prose prose bit", "claim_a,claim_b", "same"),
        ("番号,本文,評価", "id japanese class", "本文", "評価"),
        ("when,Meinung,Note", "date prose score", "Meinung", "Note"),
        ("text,mood,predicted_label", "prose class class", "text", "mood"),
        ("", "japanese bit", "1", "2"),
        ("", "class word", "2", "1"),
        ("", "id prose prose score", "2,3", "4"),
        ("", "source bit sparse prose", "4", "2"),
    ],
)
def test_columns_are_found(table, header, kinds, texts, label):
    assert find_columns(table(header, kinds)) == Columns(tuple(texts.split(",")), label)


def test_rows_sorted_by_class_do_not_hide_the_label(table):
    assert find_columns(table("", "id prose sorted", rows=2000)) == Columns(("2",), "3")


@pytest.mark.parametrize(
    ("header", "kinds", "option"),
    [
        ("text,category,sentiment", "prose class class", "--label-column"),
        ("text,urgent,mood", "prose bit class", "--label-column"),
        ("", "prose bit class", "--label-column"),
        ("id,text", "id prose", "--label-column"),
        ("pros,cons,label", "prose prose bit", "--text-column"),
        ("", "prose prose prose bit", "--text-column"),
    ],
)
def test_doubt_lists_the_columns_and_names_the_option(table, header, kinds, option):
    with pytest.raises(InputError, match=rf"(?s)a\.tsv.*{option}.*\n  [12]\. .*'The parcel"):
        find_columns(table(header, kinds))


def test_the_users_choice_wins(table):
    data = table("text,Other Text,label,mood", "prose prose bit class")
    assert find_columns(data, texts=["other text", 1], label="4") == Columns(("Other Text", "text"), "mood")
    assert find_columns(data, label="gone", labelled=False) == Columns(("text",), None)
    with pytest.raises(InputError, match=r"(?s)no column '5'.*4\. mood: 'good'"):
        find_columns(data, label=5)
    with pytest.raises(InputError, match="both name 'text'"):
        find_columns(data, texts=["text"], label=1)


@pytest.mark.parametrize(
    ("header", "kinds", "trained_on", "found"),
    [
        ("text,PROS,label,mood", "prose prose bit class", Columns(("pros",), "mood"), Columns(("PROS",), "mood")),
        ("pros,cons,label", "prose prose bit", Columns(("a", "b"), "c"), Columns(("pros", "cons"), "label")),
        ("", "prose class", Columns(("2",), "1"), Columns(("1",), "2")),
        ("", "prose class bit", Columns(("1",), "3"), Columns(("1",), "3")),
    ],
)
def test_a_models_columns_are_preferred(table, header, kinds, trained_on, found):
    assert find_columns(table(header, kinds), trained_on=trained_on) == found


@pytest.mark.parametrize("second", ["pair", "Text 2", "text_pair"])
def test_the_second_of_a_pair_is_not_dropped_beside_a_column_named_text(table, second):
    assert find_columns(table(f"text,{second},label", "prose prose bit")) == Columns(("text", second), "label")


def test_a_pair_model_needs_two_texts(table):
    with pytest.raises(InputError, match="--text-column twice"):
        find_columns(table("text", "prose"), labelled=False, trained_on=Columns(("a", "b"), "label"))


def test_columns_stored_as_one_object_are_not_read_as_one_text():
    with pytest.raises(InputError, match="Cannot tell where the text is"):
        find_columns(open_table([{"text": {"0": "Good", "1": "Bad"}}]), labelled=False)
