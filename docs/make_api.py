"""Write docs/api.md from the package's signatures and docstrings: `python docs/make_api.py`."""

import importlib
import inspect
from collections import defaultdict
from pathlib import Path

import tensorlite

PAGE = Path(__file__).with_name("api.md")

INTRODUCTION = """# API reference

Every public name of the PyTorch front end. They behave as in PyTorch 2.13, but for the
[differences](differences.md), and `help()` on a name gives its examples. A name that starts with
an underscore, or lives in a module that does, is private. The [Candle dialect](candle.md) and the
[pictures](pictures.md) have their own pages.

Under **Forms**, *f* is a function (`torch.exp(x)`), *m* a method (`x.exp()`) and *_* an in-place
form (`x.exp_()`). Every op also takes `axis=` for `dim=` and `keepdims=` for `keepdim=`.
`**options` are `dtype`, `device`, `layout`, `requires_grad`, `pin_memory`, `out` and `names`.

`python docs/make_api.py` writes this page.
"""

# The heading for each part of the package, in the page's order.
FAMILIES = {
    "_constructors": "Constructors",
    "_ops.creation": "Constructors",
    "_ops.views": "Views and layout",
    "_ops.conversion": "Copies and casts",
    "_ops.pointwise": "Pointwise",
    "_ops.reductions": "Reductions, scans, sorting and searching",
    "_ops.indexing": "Indexing",
    "_ops.rearranging": "Joining and rearranging",
    "_ops.products": "Products",
    "_ops.sampling": "Sampling",
    "_ops.gradients": "Autograd",
    "_autograd": "Autograd",
    "_ops.names": "Names and sparse forms",
    "_ops.sparsity": "Names and sparse forms",
    "sparse": "Names and sparse forms",
    "_ops.interop": "NumPy and storage",
    "": "Other",
}
SUBMODULES = (
    "autograd", "autograd.functional", "overrides", "linalg", "special", "sparse", "random",
    "testing", "cuda", "accelerator", "safetensors", "serialization", "utils.dlpack",
    "nn", "nn.functional", "nn.init", "nn.utils", "nn.utils.rnn", "nn.utils.parametrizations",
    "nn.utils.parametrize", "utils.checkpoint", "optim",
    "optim.lr_scheduler", "utils.data",
    "vision.datasets", "vision.transforms", "vision.transforms.functional", "vision.transforms.v2",
    "vision.models", "vision.io", "vision.utils",
    "distributions", "distributions.constraints", "amp", "func", "hub", "jit",
)  # fmt: skip


def summary(value):
    return " ".join((inspect.getdoc(value) or "").split("\n\n")[0].split()).replace("|", "\\|")


def show_default(value):
    return value.__name__ if inspect.isfunction(value) else repr(value)


def call(name, value):
    """How a function or class is called, without its annotations."""
    parts = []
    target = inspect.unwrap(value)  # its `**options` are not spelt out
    if inspect.isclass(value):
        makers = [vars(c).get(m) for c in value.__mro__[:-1] for m in ("__init__", "__new__")]
        target = next((getattr(m, "__func__", m) for m in makers if m), None)
        if not inspect.isfunction(target):
            return f"`{name}`"
    for p in list(inspect.signature(target).parameters.values())[inspect.isclass(value) :]:
        if p.kind is p.KEYWORD_ONLY and not any(part.startswith("*") for part in parts):
            parts.append("*")
        stars = {p.VAR_POSITIONAL: "*", p.VAR_KEYWORD: "**"}.get(p.kind, "")
        default = "" if p.default is p.empty else f"={show_default(p.default)}"
        parts.append(f"{stars}{p.name}{default}")
    return f"`{name}({', '.join(parts)})`"


def is_documented(value):
    is_callable = inspect.isclass(value) or inspect.isfunction(inspect.unwrap(value))
    return is_callable and value.__module__.startswith("tensorlite")


def file_of(value):
    """The module that defines `value`. Its `__module__` may be the public one that offers it."""
    body = inspect.unwrap(value)
    return body.__globals__["__name__"] if inspect.isfunction(body) else body.__module__


def members(owner, names):
    for name in sorted(names):
        if not name.startswith("_") and is_documented(value := getattr(owner, name, None)):
            yield name, value


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def op_sections():
    functions = dict(members(tensorlite, dir(tensorlite)))
    methods = dict(members(tensorlite.Tensor, dir(tensorlite.Tensor)))
    everything = methods | functions
    spellings = defaultdict(list)
    for name, value in everything.items():
        if not (name.endswith("_") and name[:-1] in everything):
            spellings[value].append(name)
    rows = {heading: [] for heading in FAMILIES.values()}
    for value, names in spellings.items():
        name, *others = sorted(names, key=lambda name: (name != value.__name__, name))
        forms = [("f", name in functions), ("m", name in methods), ("_", f"{name}_" in everything)]
        also = f" Also {', '.join(f'`{other}`' for other in others)}." if others else ""
        home = file_of(value).removeprefix("tensorlite.")
        heading = next(heading for part, heading in FAMILIES.items() if home.startswith(part))
        marks = " ".join(mark for mark, is_there in forms if is_there)
        rows[heading].append([call(name, value), marks, summary(value) + also])
    for heading, found in rows.items():
        yield heading, table(["Call", "Forms", "What it does"], sorted(found))


def sections():
    attributes = [
        [f"`{name}`", summary(value)]
        for name in dir(tensorlite.Tensor)
        if isinstance(value := getattr(tensorlite.Tensor, name, None), property) and name[0] != "_"
    ]
    yield "Tensor attributes", table(["Name", "What it is"], attributes)
    constants = [
        f"`{name}`"
        for name, value in sorted(vars(tensorlite).items())
        if name[0] != "_" and not callable(value) and not inspect.ismodule(value)
    ]
    yield "Dtypes and constants", ", ".join(constants) + "\n"
    yield from op_sections()
    for path in SUBMODULES:
        module = importlib.import_module(f"tensorlite.{path}")
        found = members(module, getattr(module, "__all__", None) or dir(module))
        rows = [[call(name, value), summary(value)] for name, value in found]
        yield f"tensorlite.{path}", table(["Call", "What it does"], rows)


def page():
    return INTRODUCTION + "".join(f"\n## {heading}\n\n{text}" for heading, text in sections())


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
