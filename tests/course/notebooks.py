"""Writing notebooks for the tests."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output


def cell(source, *outputs, tags=(), **fields):
    return new_code_cell(source, outputs=list(outputs), metadata={"tags": list(tags)}, **fields)


def printed(text):
    return new_output("stream", text=text)


def value(text):
    return new_output("execute_result", {"text/plain": text})


def error(name, message):
    return new_output("error", ename=name, evalue=message)


def notebook(*cells):
    kernel = {"name": "the-teachers-own", "display_name": "PyTorch"}
    return nbformat.writes(
        new_notebook(cells=list(cells), metadata={"kernelspec": kernel})
    ).encode()
