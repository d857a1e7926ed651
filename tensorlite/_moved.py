"""Where things went that pickles of format version 1 name by a private path.

New pickles name public paths only, so a file that moves needs an entry only if it was released.
"""

from __future__ import annotations

import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

# In each package, the old name of a module and the one that has its members now.
_MOVED = {
    "_ops.conversion": {
        "converting": "to_dtype_device", "copying": "clone_copy_fill", "reading": "item_tolist",
    },
    "_ops.indexing": {
        "access": "getitem_setitem", "elements": "gather_scatter", "masks": "masked_fill_select",
        "parts": "select_slice_scatter", "reducing": "scatter_reductions",
        "slices": "index_select_add", "advanced": "index_put_take",
    },
    "_ops.pointwise": {
        "activations": "relu_sigmoid_tanh", "arithmetic": "add_sub_mul", "blends": "addcmul_lerp",
        "clamping": "clamp_clip", "division": "div_remainder", "exponentials": "exp_log",
        "logic": "logical_bitwise", "powers": "pow_sqrt", "rounding": "floor_round",
        "selection": "where_maximum", "signs": "abs_sign", "special_functions": "erf_gamma",
        "typings": "dtype_rules",
    },
    "_ops.products": {
        "accumulating": "addmm_addmv", "chains": "matrix_power_exp",
        "contracting": "tensordot_inner", "einstein": "einstein_summation",
        "least_squares": "lstsq_pinv", "matrices": "matmul_dot", "older": "legacy_linalg",
        "pairing": "outer_kron_cross", "solving": "inv_solve",
    },
    "_ops.rearranging": {
        "diagonals": "tril_diag", "flipping": "flip_roll", "grids": "meshgrid_combinations",
        "joining": "cat_stack", "repeating": "repeat_tile",
    },
    "_ops.reductions": {
        "calculus": "diff_trapezoid", "distinct": "unique_values",
        "exponentials": "softmax_logsumexp", "extremes": "max_min", "ranks": "median_quantile",
        "scans": "cumsum_cumprod", "searching": "searchsorted_isin", "sorting": "sort_topk",
        "spread": "var_std", "sums": "sum_mean", "truth": "all_any",
    },
    "_ops.sampling": {"from_parameters": "bernoulli_multinomial poisson_binomial_gamma"},
    "_ops.views": {
        "facts": "size_stride", "reordering": "transpose_permute", "reshaping": "view_reshape",
        "slicing": "narrow_select", "splitting": "split_chunk", "stretching": "expand_broadcast",
    },
    "_ops": {"doors": "names.rename_align sparsity.accessors"},
    "viz": {"_playground": "_live"},
    "nn._module": {"module": ".module"},
}  # fmt: skip


def _homes_of(module: str) -> list[str]:
    package, _, old = module.removeprefix("tensorlite.").rpartition(".")
    names = _MOVED.get(package, {}).get(old, "").split()
    return [importlib.util.resolve_name(f".{name}", f"tensorlite.{package}") for name in names]


class _Finder:
    """Answers the import of a module that has moved."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name.startswith("tensorlite.") and _homes_of(name):
            return ModuleSpec(name, self)  # type: ignore[arg-type]  # it is a loader in all but name
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Let Python make an empty module."""

    def exec_module(self, module: ModuleType) -> None:
        for home in map(importlib.import_module, _homes_of(module.__name__)):
            vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("__")})


sys.meta_path.append(_Finder())
