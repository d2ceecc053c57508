import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chalkproof.report.snippet import cells, printable, snippet


@pytest.mark.parametrize(
    ("line", "column", "length", "text", "carets"),
    [
        ("a = b + c", 5, 1, "a = b + c", "    ^"),
        ("面積 = r^3", 6, 3, "面積 = r^3", "       ^^^"),
        ("a = 面積", 5, 2, "a = 面積", "    ^^^^"),
        ("\ta\t= b", 6, 1, "    a    = b", "           ^"),
        ("x\u0302 = y", 6, 1, "x\u0302 = y", "    ^"),
        ("a =", 4, 0, "a =", "   ^"),
        ("\x1b[2Ja = b", 9, 1, r"\x1b[2Ja = b", "           ^"),
    ],
)
def test_carets_stand_under_the_marked_text(line, column, length, text, carets):
    assert snippet(line, column, length, 80) == (text, carets)


@pytest.mark.parametrize(
    ("line", "column", "length", "text", "carets"),
    [
        ("X" + "a" * 99, 1, 1, "X" + "a" * 36 + "...", "^"),
        ("a" * 99 + "X", 100, 1, "..." + "a" * 36 + "X", " " * 39 + "^"),
        ("a" * 99 + "XX" + "b" * 99, 100, 2, f"...{'a' * 16}XX{'b' * 16}...", " " * 19 + "^^"),
        ("a" * 99 + "X" * 99, 100, 99, f"...{'a' * 7}{'X' * 27}...", " " * 10 + "^" * 27),
    ],
)
def test_a_long_line_is_cut_around_the_mark(line, column, length, text, carets):
    assert snippet(line, column, length, 40) == (text, carets)


@settings(derandomize=True, deadline=None)
@given(st.text("a字\t", max_size=90), st.text("a字\t", max_size=90), st.integers(40, 100))
def test_the_mark_always_shows_and_the_line_fits(before, after, width):
    text, carets = snippet(f"{before}X{after}", len(before) + 1, 1, width)
    assert cells(text) <= width
    assert carets == " " * cells(text[: text.index("X")]) + "^"


def test_characters_that_reorder_or_break_a_line_are_spelled_out():
    assert printable("a\u202eb\rc\nd") == r"a\u202eb\rc d"
