"""Records a release: `PYTHONPATH=<its checkout> python tests/released/make.py <folder>`.

The folder gets the release's public names, and files that it stored. It is never written again.
"""

import importlib
import inspect
import json
import pickle
import pkgutil
import sys
from pathlib import Path

import tensorlite as torch
from tensorlite import candle, nn, optim
from tensorlite.utils import data


def parameters_of(value):
    """Each parameter as `name`, `name=` if it is optional, or `*name=` if it is keyword-only."""
    try:
        listed = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return []
    marks = {
        "POSITIONAL_ONLY": "/",
        "VAR_POSITIONAL": "...",
        "KEYWORD_ONLY": "*",
        "VAR_KEYWORD": "**",
    }
    return [
        f"{marks.get(p.kind.name, '')}{p.name}{'=' * (p.default is not p.empty)}" for p in listed
    ]


def is_ours(value):
    home = getattr(value, "__module__", None) or type(value).__module__
    return home.partition(".")[0] == "tensorlite"


def public_names():
    """Each public `module:name`, with its value. An inherited member is listed only once."""
    walk = pkgutil.walk_packages(torch.__path__, "tensorlite.")
    seen = set()
    for path in ["tensorlite", *[module.name for module in walk if "._" not in module.name]]:
        module = importlib.import_module(path)
        for name in getattr(module, "__all__", None) or dir(module):
            if name.startswith("_") or not is_ours(value := getattr(module, name)):
                continue
            if (
                not (hasattr(module, "__all__") or hasattr(module, "__path__"))
                and value.__module__ != path
            ):
                continue
            yield f"{path}:{name}", value
            for member in dir(value) if isinstance(value, type) else ():
                held = inspect.getattr_static(value, member, None)
                if (
                    not member.startswith("_")
                    and hasattr(value, member)
                    and (member, id(held)) not in seen
                ):
                    seen.add((member, id(held)))
                    yield f"{path}:{name}.{member}", getattr(value, member)


def stored_values():
    torch.manual_seed(0)
    base = torch.arange(6.0).view(2, 3)
    model = nn.Sequential(nn.Conv1d(1, 2, 2), nn.BatchNorm1d(2), nn.Flatten(), nn.Linear(4, 1))
    optimizer = optim.Adam(model.parameters())
    schedule = optim.lr_scheduler.StepLR(optimizer, 1)
    model(base[:, None]).sum().backward()
    optimizer.step()
    schedule.step()
    dtypes = ("bool", "uint16", "int64", "float16", "bfloat16", "float64", "float8_e4m3fn")
    return {
        "tensors": [base, base[1:].T, *[base.to(getattr(torch, name)) for name in dtypes]],
        "sparse": [base.to_sparse(), base.to_sparse_csr()],
        "facts": [base.shape, base.dtype, base.device, base.layout, base.max(1)],
        "training": [model, optimizer, schedule, model.state_dict(), optimizer.state_dict()],
        "layers": [
            nn.TransformerDecoderLayer(2, 1, 2), nn.ParameterDict({"a": base}),
            nn.ParameterList([base]), nn.Module(), nn.CrossEntropyLoss(),
        ],
        "others": [torch.Generator().manual_seed(5), data.DataLoader(data.TensorDataset(base))],
    }  # fmt: skip


def described(value):
    """Text that holds all that a stored value must keep."""
    if isinstance(value, (list, tuple)):
        return [type(value).__name__, *map(described, value)]
    if isinstance(value, dict):
        return {str(key): described(item) for key, item in value.items()}
    if isinstance(value, torch.Generator):
        return repr(torch.rand(2, generator=value))
    if isinstance(value, data.DataLoader):
        return described(list(value))
    if hasattr(value, "state_dict"):
        return [type(value).__name__, described(value.state_dict())]
    if isinstance(value, torch.Tensor) and value.layout is torch.strided:
        return f"{value!r} {value.stride()} {value.storage_offset()}"
    return str(value)


def read(file):
    if file.suffix == ".pickle":
        return pickle.loads(file.read_bytes())
    if file.suffix == ".pt":
        return torch.load(file, weights_only=False)
    if file.suffix == ".npy":
        return candle.Tensor.read_npy(file)
    if file.suffix == ".npz":
        return candle.Tensor.read_npz(file)
    return candle.safetensors.load(file, candle.Device.Cpu)


def can_pickle(value):
    try:
        return pickle.loads(pickle.dumps(value)) is value
    except (pickle.PicklingError, AttributeError):
        return False


def record(folder):
    (files := folder / "files").mkdir(parents=True)
    for name, value in stored_values().items():
        (files / f"{name}.pickle").write_bytes(pickle.dumps(value))
        torch.save(value, files / f"{name}.pt")
    tensor = candle.Tensor.new([[1.0, 2.0]])
    only_pickled = [torch.ones(2, names=("N",)), tensor, candle.Var.new([1.0]), tensor.dtype()]
    (files / "dialect_and_named.pickle").write_bytes(pickle.dumps([*only_pickled, tensor.shape()]))
    tensor.write_npy(files / "dialect.npy")
    candle.Tensor.write_npz([("t", tensor)], files / "dialect.npz")
    tensor.save_safetensors("t", files / "dialect.safetensors")
    contents = {file.name: described(read(file)) for file in sorted(files.iterdir())}
    (folder / "contents.json").write_text(json.dumps(contents) + "\n")

    lines = []
    for name, value in public_names():
        is_global = inspect.isfunction(value) or inspect.isclass(value)
        is_pickled = is_global and is_ours(value) and can_pickle(value)
        pickled_as = f"{value.__module__}:{value.__qualname__}" if is_pickled else ""
        lines.append(f"{name}\t{' '.join(parameters_of(value))}\t{pickled_as}\n")
    (folder / "names.tsv").write_text("".join(lines))


if __name__ == "__main__":
    record(Path(sys.argv[1]))
