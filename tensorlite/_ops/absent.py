"""PyTorch's Tensor attributes that tensorlite lacks, so that using one says so.

A `__getattr__` on Tensor would need no list, but it slows down reading every other attribute.
"""

from inspect import getattr_static
from typing import NoReturn

from .._core.naming import lacks

_NAMES = """
    as_strided_ as_strided_scatter ccol_indices cdouble cfloat chalf cholesky_inverse cholesky_solve
    conj_physical conj_physical_ const_data_ptr dequantize dim_order frexp geqrf grad_dtype
    hardshrink hash_tensor i0 i0_ igamma igamma_ igammac igammac_ imag int_repr ipu is_conj
    is_distributed is_inference is_ipu is_maia is_mkldnn is_mtia is_neg is_shared is_vulkan is_xla
    is_xpu istft lu lu_solve map2_ map_ module_load mtia mvlgamma mvlgamma_ nonzero_static orgqr
    ormqr output_nr prelu q_per_channel_axis q_per_channel_scales q_per_channel_zero_points q_scale
    q_zero_point qscheme record_stream register_post_accumulate_grad_hook resize resize_as
    resize_as_sparse_ row_indices share_memory_ slice_inverse smm sparse_resize_
    sparse_resize_and_clear_ sspaddmm stft storage_type to_mkldnn to_padded_tensor to_sparse_bsc
    to_sparse_bsr to_sparse_csc triangular_solve unsafe_chunk unsafe_split unsafe_split_with_sizes
    xpu"""


class _Absent:
    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        raise lacks("'Tensor' object", self.name)


def _is_absent(tensor: object, name: str) -> bool:
    return isinstance(getattr_static(tensor, name, None), _Absent)


class AbsentAttributes:
    __slots__ = ()

    def __dir__(self) -> list[str]:
        return [name for name in super().__dir__() if not _is_absent(self, name)]


for _name in _NAMES.split():
    setattr(AbsentAttributes, _name, _Absent(_name))
