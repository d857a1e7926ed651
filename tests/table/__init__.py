"""The op table: every module in this folder with a `ROWS` list adds to it."""

import importlib
import pkgutil

import pytest

TABLE = {
    module.name: getattr(importlib.import_module(f"{__name__}.{module.name}"), "ROWS", [])
    for module in pkgutil.iter_modules(__path__)
}
ROWS = [row for rows in TABLE.values() for row in rows]


def each_row(keep=lambda row: True):
    """Parametrise a test by `row`. `-k "views:"` picks one module's rows."""
    params = [
        pytest.param(row, id=f"{family}:{row}")
        for family, rows in TABLE.items()
        for row in rows
        if keep(row)
    ]
    return pytest.mark.parametrize("row", params)
