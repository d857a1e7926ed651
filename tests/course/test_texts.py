import time
from decimal import Decimal

import pytest

from tensorlite._course import varying
from tensorlite._course.notebook_files import shown
from tensorlite._course.texts import compare, last_digits_remark, lines_of, read_text
from tensorlite._course.tolerance import Tolerance
from tensorlite._course.verdicts import LessonError
from tensorlite.torch_version import __version__ as served_version

NAMES = ("old", "new")
TEXT = "größe 张量\n\n  tensor([1., 2.])\n"


def difference(expected, actual, names, tolerance):
    return compare(expected, actual, Tolerance(tolerance)).diff(names)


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
@pytest.mark.parametrize("text", ["loss: тензор\r\n", "1 つのテンソル\n一次元", "one line"])
def test_utf_16_needs_no_mark_if_it_starts_in_ascii(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "a.txt") == text


def test_the_address_of_an_object_does_not_matter_but_other_hex_does():
    node = "<AddBackward0 object at 0x7fdb12345670>"
    assert difference(node, node.replace("7fdb", "7f37"), NAMES, None) == ""
    assert difference(node, node.replace("Add", "Mul"), NAMES, None) != ""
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


@pytest.mark.parametrize(
    ("expected", "actual", "matches"),
    [("9.0e-05", "1.0e-06", False), ("1000.0", "1000.1", True), ("1000.0", "1000.2", False)],
)
def test_rtol_goes_by_the_size_of_the_expected_number(expected, actual, matches):
    assert compare(expected, actual, Tolerance(relative=Decimal("1e-4"))).matches is matches


@pytest.mark.parametrize(
    ("expected", "actual", "options"),
    [
        ("loss 2.3026", "loss 2.3027", "--rtol 5e-05"),  # 1e-4 / 2.3026, rounded up
        ("loss 0.0012", "loss 0.0013", "--tolerance 0.0001"),
        ("[ 0.0000, 5.0000]", "[-0.0001, 5.0001]", "--tolerance 0.0001 --rtol 2e-05"),
        ("[ 0.0]", "[-0.0]", "--tolerance 0"),
        ("9.0e-05", "1.0e-06", None),
        ("accuracy 0.9", "accuracy 0.8", None),
        ("correct: 9001", "correct: 9002", None),
        ("loss 2.3026\na", "loss 2.3027\nb", None),
        ("loss 2.3026", "loss 2.3027\nb", None),
    ],
)
def test_a_tolerance_is_named_only_for_last_digits_and_then_passes(expected, actual, options):
    remark = last_digits_remark([compare(expected, actual, Tolerance())], Tolerance())
    assert remark == (f", but only in last digits: {options} would pass" if options else "")
    if options:
        given = dict(zip(options.split()[::2], map(Decimal, options.split()[1::2]), strict=True))
        tolerance = Tolerance(given.get("--tolerance"), given.get("--rtol"))
        assert compare(expected, actual, tolerance).matches


def test_the_version_of_pytorch_is_not_compared_but_the_rest_of_its_line_is():
    ours = f"torch {served_version} on cpu"
    assert compare("torch 2.1.0+cu121 on cpu", ours, Tolerance()).matches
    assert not compare("torch 2.1.0+cu121 on cuda", ours, Tolerance()).matches
    assert compare("torch 2.1.0", ours.partition("+")[0], Tolerance()).matches
    assert not compare("numpy 2.1.0", "numpy 2.2.0", Tolerance()).matches


@pytest.mark.parametrize(
    ("source", "printed", "compared"),
    [
        ("%%time", "7CPU times: user 2 µs, sys: 0 ns, total: 2 µs\nWall time: 5 µs\n", "7"),
        ("%time f()", "CPU times: total: 0 ns\nWall time: 1 ms\n7\n", "7\n"),
        (
            "%timeit f()",
            "The slowest run took 4.1 times longer than the fastest.\n"
            "9 ns ± 1 ns per loop (mean ± std. dev. of 7 runs, 1,000 loops each)\n",
            "",
        ),
        ("f()", "Wall time: 5 µs\n", "Wall time: 5 µs\n"),
        ("f()", "10%\b\b\b99%\n\ba", "99%\na"),
    ],
)
def test_a_cell_shows_what_a_browser_would_but_for_timing_reports(source, printed, compared):
    assert shown([{"output_type": "stream", "name": "stdout", "text": printed}], source) == compared


@pytest.mark.parametrize(
    ("first", "second", "passes", "fails"),
    [
        ("loss 0.5, 1.2s", "loss 0.5, 1.3s", "loss 0.5, 10.25s", "loss 0.6, 1.2s"),
        ("1: 0.1 s\n2: 0.1 s", "1: 0.2 s\n2: 0.1 s", "1: 5 s\n2: 6 s", "1: 5 s\n3: 6 s"),
        ("[0.1]\n[0.5]", "[0.2]\n[0.5]", "[-3.]\n[0.5]", "[0.1]\n[0.6]"),
        ("[0.1, 0.2]", "[ 0.3, -0.4]", "[-0.5,  0.6]", "[0.1, 0.2, 0.3]"),
        ("in /tmp/a: ok", "in /tmp/b: ok", "in C:\\my temp: ok", "in /tmp/a: bad"),
        ("2026-01-02 10:00:01 a", "2026-01-02 10:00:09 a", "2027-03-04 9:30:00 a", "1:00:00 b"),
        ("Fetching\nDone\nn = 3", "Cached\nn = 3", "n = 3", "Cached\nn = 4"),
        ("a\nx\nb\nc", "a\nb\ny\nz\nc", "a\nq\nr\nb\nc", "a\nx\nB\nc"),
    ],
)
def test_only_what_differed_between_two_runs_is_left_out(first, second, passes, fails):
    places = varying.from_json(varying.to_json(varying.find(lines_of(first), lines_of(second))))
    matches = [
        compare(first, x, Tolerance(), places).matches for x in (first, second, passes, fails)
    ]
    assert matches == [True, True, True, False]


def test_a_varying_line_keeps_its_tolerance_and_is_forgotten_once_rewritten():
    places = varying.find(["loss 0.50, 1 s"], ["loss 0.50, 2 s"])
    assert compare("loss 0.50, 1 s", "loss 0.51, 9 s", Tolerance(Decimal("0.01")), places).matches
    assert not compare("size 1", "size 2", Tolerance(), places).matches


@pytest.mark.parametrize(
    "form", ["%a %b %d %H:%M:%S %Y", "%d/%m/%Y, %H:%M:%S", "%Y-%m-%d %H:%M:%S"]
)
def test_a_clock_that_varied_may_show_another_day(form):
    first, second, later = (f"{time.strftime(form, time.gmtime(t))} loss 0.5" for t in (0, 1, 4e7))
    places = varying.find([first], [second])
    assert compare(first, later, Tolerance(), places).matches
    assert not compare(first, later.replace("0.5", "0.6"), Tolerance(), places).matches
