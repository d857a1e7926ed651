from decimal import Decimal

import pytest

from tensorlite._course.texts import difference, read_text
from tensorlite._course.verdicts import LessonError

NAMES = ("old", "new")
TEXT = "größe 张量\n\n  tensor([1., 2.])\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize(
    "saved",
    [TEXT, TEXT.replace("\n", "\r\n"), TEXT.replace("\n", " \t\r"), TEXT[:-1], TEXT + "\n\n"],
)
def test_how_a_file_was_saved_does_not_matter(tmp_path, saved, encoding):
    for mark in ["\ufeff"] if "32" in encoding else ["\ufeff", ""]:
        (tmp_path / "a.txt").write_bytes((mark + saved).encode(encoding))
        assert difference(read_text(tmp_path / "a.txt"), TEXT, NAMES, None) == ""


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Привет, это тензор\r\n", "一つのテンソル\n一次元", "one line"])
def test_utf_16_needs_no_mark_in_any_script(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_the_address_of_an_object_does_not_matter_but_other_hex_does():
    shown = "<AddBackward0 object at 0x7fdb12345670>"
    assert difference(shown, shown.replace("7fdb", "7f37"), NAMES, None) == ""
    assert difference(shown, shown.replace("Add", "Mul"), NAMES, None) != ""
    assert difference("bits at 0xffffff", "bits at 0x7fffff", NAMES, None) != ""


@pytest.mark.parametrize("other", [" " + TEXT, "\n" + TEXT, TEXT.replace("\n\n", "\n"), ""])
def test_indents_and_inner_blank_lines_matter(other):
    assert difference(other, TEXT, NAMES, None).startswith("--- old\n+++ new\n@@")


@pytest.mark.parametrize(
    ("data", "cause"),
    [("a\ngröße".encode("cp1252"), "line 2 .* UTF-8 .*0xf6"), (b"\xff\xfea\0b", "UTF-16")],
)
def test_an_undecodable_file_is_named_with_the_cause(tmp_path, data, cause):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(LessonError, match=rf"a\.txt: .*{cause}"):
        read_text(tmp_path / "a.txt")


@pytest.mark.parametrize(
    ("expected", "actual", "tolerance", "matches"),
    [
        ("loss 0.1234.", "loss 0.1235.", "1e-4", True),
        ("loss 0.1234", "loss 0.1236", "1e-4", False),
        ("损失1.0000e-05, -0.", "损失0.0000, 0.", "1e-4", True),
        ("[nan, inf]", "[nan, inf]", "0", True),
        ("[ 0.0000, -1.0]", "[-0.0000, -1.0]", "0", True),
        ("Training...0.51", "Training...0.52", "0.1", True),
        ("Training...5", "Training...6", "0.5", False),
        ("[ 0.5]", "[-0.5]", "0.9", False),
        ("[  0.0]", "[-0.0]", "1", False),
        ("inf", "-inf", "100", False),
        ("1e+05", "1e-05", "100", False),
        ("1 s", "1 ms", "100", False),
        pytest.param("1", "1" * 1_000_001, "100", False, id="endless digits"),
        ("nan", "0.0", "100", False),
        ("-1", "1", "1", False),
        ("torch.float32", "torch.float64", "100", False),
        ("loss 1", "Loss 1", "100", False),
        ("1 2", "1  2", "100", False),
        ("1", "1\n1", "100", False),
        (str(2**60), str(2**60 + 1), "0.5", False),
    ],
)
def test_tolerance_is_for_numbers_alone(expected, actual, tolerance, matches):
    assert (difference(expected, actual, NAMES, Decimal(tolerance)) == "") is matches


def test_a_long_diff_is_cut_and_keeps_its_line_numbers():
    same = "".join(f"{n}\n" for n in range(5000))
    diff = difference(same + "a\n" * 5000, same + "b\n" * 5000, NAMES, None).splitlines()
    assert diff[2].startswith("@@ -4998,")
    assert diff[3:7] == [" 4997", " 4998", " 4999", "-a"]
    assert diff[200:] == ["... and more differences"]
