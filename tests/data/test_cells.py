import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bertkit.data import cell_number, cell_text, label_key, label_names


@pytest.mark.parametrize(
    ("cell", "text"),
    [(None, ""), (float("nan"), ""), (7.0, "7"), (0.5, "0.5"), (" 7.0 ", " 7.0 "), (["é", 1], '["é", 1]')],
)
def test_cell_text(cell, text):
    assert cell_text(cell) == text


@pytest.mark.parametrize(
    ("cell", "number"), [(" 3,8 ", 3.8), ("-.5", -0.5), ("1E3", 1000), ("−２", -2), (0, 0), (1e-7, 1e-7)]
)
def test_cell_number(cell, number):
    assert cell_number(cell) == number


@pytest.mark.parametrize("cell", [None, "", "nan", "inf", "1e999", "1_000", "1,234.5", "5%", True, [1]])
def test_not_a_number(cell):
    assert cell_number(cell) is None


def test_spellings_of_one_label_meet_and_codes_stay_apart():
    labels = [
        ["Spam", "spam ", "SPAM", "\u200bspam\xa0"],
        ["1", "1.0", "1,0", "+1", "１", 1, 1.0],
        ["-1", -1.0],
        [True, "TRUE"],
        ["", " ", None],
        *[[code] for code in ["01", "1.1", "1.10", "10", "1,000", "1e0", "NA", "None"]],
    ]
    keys = [{label_key(cell) for cell in spellings} for spellings in labels]
    assert [len(key) for key in keys] == [1] * len(labels)
    assert len(set.union(*keys)) == len(labels)
    assert label_key(None) == ""


@settings(derandomize=True, max_examples=20, database=None)
@given(st.permutations(["Spam ", "Spam", "spam", "10", "2", 2.0, "2.0", "-1", "c10", "C2", "c2", "", None]))
def test_label_names_are_the_usual_spellings_in_natural_order(cells):
    names = label_names(cells)
    assert list(names.values()) == ["-1", "2", "10", "C2", "c10", "Spam"]
    assert list(names) == [label_key(name) for name in names.values()]
