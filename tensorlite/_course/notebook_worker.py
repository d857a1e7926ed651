"""The process that runs a checked notebook's cells in a fresh kernel.

It reads `job.json` in the folder that it is given, and adds a line to `outputs.jsonl` there as
each cell finishes. At the end it writes the state of the widgets to `widgets.json`.
"""

# ruff: noqa: E402
import json
import os
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

# jsonschema would spend a second building this optional URL parser, which nothing here uses.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbclient.output_widget import OutputWidget
from nbformat import NotebookNode, from_dict

from .processes import MIB, OUTPUT_LIMIT, PRELUDE, TOO_MUCH_OUTPUT, kill_group

_LONGEST_SOCKET_FOLDER = 80


class _OutputWidget(OutputWidget):
    def sync_state(self) -> None:
        """Send the kernel nothing: a send can swallow the wake-up for the cell's reply."""


class _Kernels(KernelSpecManager):
    """Whichever kernel a notebook names, it gets that of `python`."""

    python = sys.executable

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        return KernelSpec(argv=[self.python, "-m", "ipykernel_launcher", "-f", "{connection_file}"])


class _Client(NotebookClient):
    printed = 0

    def stop(self, reason: str) -> NoReturn:
        """End the kernel, which has a process group of its own, and then this process."""
        if kernel := getattr(self.km and self.km.provisioner, "pid", None):
            kill_group(kernel)
        print(reason, file=sys.stderr, flush=True)
        os._exit(1 if reason else 0)

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        if msg["msg_type"] == "stream":
            self.printed += len(msg["content"]["text"])
        elif msg["msg_type"] == "display_data":
            self.printed += len(msg["content"]["data"].get("text/plain", ""))
        if self.printed > OUTPUT_LIMIT:
            self.stop(TOO_MUCH_OUTPUT.format(OUTPUT_LIMIT // MIB))
        return super().process_message(msg, cell, cell_index)


def _kernel_manager(folder: Path, python: str) -> AsyncKernelManager:
    specs = _Kernels()
    specs.python = python
    manager = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=specs, connection_file=str(folder / "k.json")
    )
    if os.name == "posix" and len(str(folder)) < _LONGEST_SOCKET_FOLDER:
        manager.transport, manager.ip = "ipc", str(folder / "k")  # parallel kernels race for ports
    return manager


def _run_cells(folder: Path) -> None:
    os.environ["IPYTHONDIR"] = str(folder)  # no start-up files, and no shared history
    os.environ.pop("MPLBACKEND", None)  # figures are drawn inline, as when they were saved
    job = json.loads((folder / "job.json").read_bytes())
    arguments = job["seed"], job["pytorch"] is not None
    setup = f"__import__('runpy').run_path({PRELUDE!r})['prepare_kernel']{arguments}"
    sources = [setup, *job["sources"]]
    cells: list[object] = [{"cell_type": "code", "source": s, "metadata": {}} for s in sources]
    notebook = from_dict({"cells": cells, "metadata": {}})  # type: ignore[no-untyped-call]
    manager = _kernel_manager(folder, job["pytorch"] or sys.executable)
    client = _Client(notebook, manager, record_timing=False)
    client.widget_registry = {"@jupyter-widgets/output": {"OutputModel": _OutputWidget}}
    signal.signal(signal.SIGTERM, lambda *_: client.stop("terminated"))
    with client.setup_kernel(), open(folder / "outputs.jsonl", "w", encoding="utf-8") as results:
        try:
            client.execute_cell(notebook.cells[0], 0, store_history=False)
            client.allow_errors = True
            for index, cell in enumerate(notebook.cells[1:], 1):
                client.execute_cell(cell, index)
                print(json.dumps(cell.get("outputs", [])), file=results, flush=True)
        except DeadKernelError:
            client.stop("the kernel died")
        # A later cell may have updated what an earlier one displays.
        results.seek(0)
        results.truncate()
        for cell in notebook.cells[1:]:
            print(json.dumps(cell.get("outputs", [])), file=results, flush=True)
        client.set_widgets_metadata()
        (folder / "widgets.json").write_text(json.dumps(notebook.metadata.get("widgets")), "utf-8")
        client.stop("")


if __name__ == "__main__":
    _run_cells(Path(sys.argv[1]))
