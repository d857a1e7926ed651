"""`--simulate-cuda` and `--cuda-memory`, for every command that runs lessons."""

import argparse
import os

from .. import _simulation
from .._core.gpu_memory import read_size
from .._core.simulated_gpu import DEFAULT_SIZE


def _size(text: str) -> int:
    try:
        return read_size(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_simulation_options(command: argparse.ArgumentParser) -> None:
    """Give a command both options."""
    command.add_argument(
        "--simulate-cuda", action="store_true", help="let `cuda` be a GPU simulated in main memory"
    )
    command.add_argument(
        "--cuda-memory",
        type=_size,
        metavar="SIZE",
        help="simulate a GPU with this much memory, such as 512MB (default: 16GiB)",
    )


def simulated_memory(options: argparse.Namespace) -> int | None:
    """The size of the GPU that the options ask for, if they ask for one."""
    size: int | None = options.cuda_memory
    return size or (DEFAULT_SIZE if options.simulate_cuda else None)


def simulate_if_asked(options: argparse.Namespace) -> None:
    """Start the simulated GPU in this process, and in the processes and kernels that it starts."""
    if size := simulated_memory(options):
        os.environ[_simulation.VARIABLE] = f"{size}B"
        _simulation.start(size)
