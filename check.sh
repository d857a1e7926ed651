#!/usr/bin/env bash
# tensorlite's checks. Each makes its own virtual environment under .venvs/.
set -euo pipefail
cd "$(dirname "$0")"

usage() {
  cat <<'TEXT'
usage: ./check.sh [JOB] [ARGS...]

  (none)     ruff, mypy, the tests and the examples
  sweeps     the op table again: without fast paths, as if large, fuzzed, and on cuda and meta
  examples   run examples/*.py and diff them with expected/; --update rewrites expected/
  parity     compare with PyTorch 2.13 and torchvision 0.28, live
  bench      time tensorlite, PyTorch and NumPy; name suites to run only those
  install    compare a built wheel with the source; use it, and a git install, outside the checkout
  browser    open the tour in JupyterLab, and a built site, in the chromium on PATH
  pyodide    run the examples in Pyodide, under the node on PATH
  gpt2       download distilgpt2, and compare the GPT-2 lesson with PyTorch, in Pyodide too
  cuda       the GPU tests, on a real GPU or not at all; set CUDA=13 for that release
  packages   use packages that import torch, such as torchinfo, on top of tensorlite
  oldest     the tests and the sweeps on the oldest supported NumPy

Set PYTHON to choose the interpreter (3.11 or later).
TEXT
}

# use NAME PIP-ARGS...: put that environment first on PATH, making or refreshing it if need be.
use() {
  local python=${PYTHON:-python3} name=$1 venv wanted
  shift
  venv=$PWD/.venvs/$name-$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
  wanted="$PWD $* $(cksum <pyproject.toml)"
  if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
    echo "Setting up ${venv#"$PWD"/}" >&2
    "$python" -m venv --clear "$venv"
    if ! "$venv/bin/python" -m pip install --no-compile "$@" >"$venv/pip.log" 2>&1; then
      cat "$venv/pip.log" >&2
      exit 1
    fi
    echo "$wanted" >"$venv/installed"
  fi
  PATH=$venv/bin:$PATH
}

use_pytorch() {
  use parity -e '.[test]' torch==2.13.0 huggingface_hub
  # With its dependencies, torchvision could bring another build of PyTorch.
  python -m pip install -q --disable-pip-version-check --no-compile --no-deps torchvision==0.28.0
}

examples() { tensorlite check examples/*.py --expected expected "$@"; }

job=${1:-all}
[ $# -eq 0 ] || shift
# pip compiles nothing, so let Python cache what is really imported.
unset PYTHONDONTWRITEBYTECODE
# The checks run a process on every core, and idle BLAS threads would spin on them.
[ "$job" = bench ] || export OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1
case $job in
  all)
    use dev -e '.[dev]'
    ruff check .
    ruff format --check .
    mypy
    pytest -q -n auto -m 'not sweep'
    examples
    ;;
  sweeps)
    use dev -e '.[dev]'
    pytest -q -n auto -m sweep "$@"
    ;;
  examples)
    use examples -e '.[vision]'
    examples "$@"
    ;;
  parity)
    use_pytorch
    pytest -q -n auto tests/parity "$@"
    ;;
  bench)
    use_pytorch
    python -m benchmarks "$@"
    ;;
  install)
    use dev -e '.[dev]'
    pytest -q tests/install "$@"
    ;;
  browser)
    use browser -e '.[notebook,site]' jupyterlab playwright pytest
    pytest -q tests/browser "$@"
    ;;
  pyodide)
    use dev -e '.[dev]'
    pytest -q tests/pyodide "$@"
    ;;
  gpt2)
    use_pytorch
    pytest -q tests/gpt2 "$@"
    ;;
  cuda)
    use "cuda${CUDA:-12}" -e ".[test,cuda${CUDA:-12}]"
    TENSORLITE_CUDA_TESTS=all TENSORLITE_NEEDS_GPU=1 pytest -q tests/cuda "$@"
    ;;
  packages)
    use packages -e '.[tensorboard,vision]' pytest einops jaxtyping graphviz lightning-utilities \
      lovely-numpy packaging setuptools
    # These would bring PyTorch with them.
    pip install -q --no-deps torchinfo torchviz torchmetrics torcheval torchsummary lovely-tensors \
      pytorch-model-summary
    pytest -q tests/packages "$@"
    ;;
  oldest)
    use oldest -e '.[test]' numpy==2.0.0
    pytest -q -n auto "$@"
    ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
