"""`display` and `debug`. The expected texts are those of Rust's `{}` and `{:?}`."""

import io
import pickle

import pytest

import tensorlite
from tensorlite.candle import Error, Tensor, debug, display

from .support import run, table


@table(
    [
        ("10.", ("10", "10.0")),
        ("-0.", ("-0", "-0.0")),
        ("1e-8", ("0.00000001", "1e-8")),
        ("1e-4", ("0.0001", "0.0001")),
        ("1.5e16", ("15000000000000000", "1.5e16")),
        ("nan", ("NaN", "NaN")),
        ("-inf", ("-inf", "-inf")),
        ("True", ("true", "true")),
        ("np.int64(3)", ("3", "3")),
        ("np.float32(4.01953125)", ("4.0195313", "4.0195313")),
        (r"""'é"\n\x1b'""", ('é"\n\x1b', r'"é\"\n\u{1b}"')),
        ("s", ("[2.5000]\nTensor[[], f32]", "Tensor[2.5; f32]")),
    ]
)
def test_a_value_is_written_as_in_rust(code, expected):
    assert (display(run(code)), debug(run(code))) == expected


@table(
    [
        ("(m.dims(), m.dims2(), (1,), (), None)", "([2, 3], (2, 3), (1,), (), None)"),
        ("{'a': [F32, D.Minus1]}", '{"a": [F32, Minus1]}'),
        ("range(1, 3)", "1..3"),
        ("[nn.Dropout.new(.1), nn.Activation.Elu(1)]", "[Dropout { drop_p: 0.1 }, Elu(1.0)]"),
        ("[nn.Linear.new(m, s)]",
         "[Linear { weight: Tensor[dims 2, 3; f32], bias: Some(Tensor[2.5; f32]) }]"),
    ]
)  # fmt: skip
def test_only_debug_writes_a_collection(code, expected):
    assert debug(run(code)) == expected
    with pytest.raises(Error, match="use debug"):
        display(run(code))


@table(
    [
        ("new(.1)", "0.1"),
        ("new(1e-4)", "0.0001"),
        ("new(.1, F16)", "0.099975586"),
        ("new(.1).to_dtype(F64)", "0.10000000149011612"),
        ("new(7)", "7"),
    ]
)
def test_a_number_has_the_digits_of_its_dtype(code, expected):
    t = run(code)
    number = t.to_scalar()
    assert display(number, t.dtype()) == debug(number, t.dtype()) == expected
    assert debug({1: ([number], number)}, t.dtype()) == f"{{1: ([{expected}], {expected})}}"
    assert repr(t.storage_and_layout()[0]) == f"Cpu({t.dtype()}([{expected}]))"


def test_numbers_from_a_tensor_are_plain_floats():
    numbers = [Tensor.new(0.1).to_scalar(), *Tensor.new([0.5]).to_vec1()]
    assert pickle.dumps(numbers) == pickle.dumps([0.10000000149011612, 0.5])
    tensorlite.save(numbers, file := io.BytesIO())
    file.seek(0)
    assert tensorlite.load(file) == numbers
