import numpy as np
import pytest

from cws.errors import InputError
from cws.nn.vectors import list_tokens, load_vectors

GLOVE = "good 1 2\n. . . 9 9\nBad -1 -2\n好 3 0\n"


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        path = tmp_path / "vectors.txt"
        path.write_bytes(text.encode(encoding))
        return str(path)

    return write


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GLOVE, "utf-8"),
        ("4 2\n" + GLOVE.replace("\n", " \n"), "utf-8-sig"),
        ("\r\n" + GLOVE.replace("\n", "\r\n").replace(" ", "\t"), "utf-16"),
    ],
)
def test_rows_follow_the_tokens_and_have_unit_spread(file, text, encoding):
    matrix, found = load_vectors(file(text, encoding), ["bad", ".", "好", "good"], 2)
    assert found.tolist() == [True, False, True, True]
    assert matrix.dtype == np.float32
    expected = np.array([[-1, -2], [0, 0], [3, 0], [1, 2]])
    np.testing.assert_allclose(matrix, expected / expected[found].std(), rtol=1e-6)


def test_the_exact_spelling_beats_another_case(file):
    matrix, _ = load_vectors(file("Bad 1 0\nbad 0 1\n"), ["bad"], 2)
    assert matrix.argmax() == 1


def test_wide_vectors_keep_their_main_direction_and_narrow_ones_get_zeros(file):
    path = file("a 5 -10 0.1\nb 5 0 -0.2\nc 5 10 0.1\n")
    reduced, _ = load_vectors(path, "abc", 1)
    np.testing.assert_allclose(abs(reduced[:, 0]), [1.5**0.5, 0, 1.5**0.5], atol=1e-5)
    assert load_vectors(path, "abc", 4)[0].any(0).tolist() == [True, True, True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2\nb 1\n", "line 2: expected a token and 2 numbers"),
        ("a 1 2\nb 1 nan\n", "line 2"),
        ("some prose\n", "line 1"),
        ("z 1 2\n", "no vector for any token"),
    ],
)
def test_a_bad_file_is_explained(file, text, message):
    with pytest.raises(InputError, match=message):
        load_vectors(file(text), ["a", "b"], 2)


def test_listing_stops_at_the_limit(file):
    assert list_tokens(file(GLOVE), 3) == ["good", ".", "Bad"]
