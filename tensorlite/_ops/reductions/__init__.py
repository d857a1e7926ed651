"""Reductions, scans, sorting and searching."""

from typing import TYPE_CHECKING

from ..._core.naming import imported_from_below
from . import (
    all_any,
    cumsum_cumprod,
    diff_trapezoid,
    histograms,
    max_min,
    median_quantile,
    norms,
    softmax_logsumexp,
    sort_topk,
    sum_mean,
    unique_values,
    var_std,
)
from .all_any import *
from .cumsum_cumprod import *
from .diff_trapezoid import *
from .histograms import *
from .max_min import *
from .median_quantile import *
from .norms import *
from .searchsorted_isin import *
from .softmax_logsumexp import *
from .sort_topk import *
from .sum_mean import *
from .unique_values import *
from .var_std import *

if not TYPE_CHECKING:  # a type checker follows the stars by itself
    __all__ = imported_from_below(globals())


class ReductionMethods:
    __slots__ = ()

    diff = diff_trapezoid.diff

    unique = unique_values.unique
    unique_consecutive = unique_values.unique_consecutive

    log_softmax = softmax_logsumexp.log_softmax
    logsumexp = softmax_logsumexp.logsumexp
    softmax = softmax_logsumexp.softmax

    amax = max_min.amax
    amin = max_min.amin
    aminmax = max_min.aminmax
    argmax = max_min.argmax
    argmin = max_min.argmin
    max = max_min.max
    min = max_min.min

    bincount = histograms.bincount
    histc = histograms.histc
    histogram = histograms.histogram

    dist = norms.dist
    norm = norms.norm
    renorm = norms.renorm
    renorm_ = norms.renorm_

    kthvalue = median_quantile.kthvalue
    median = median_quantile.median
    mode = median_quantile.mode
    nanmedian = median_quantile.nanmedian
    nanquantile = median_quantile.nanquantile
    quantile = median_quantile.quantile

    cummax = cumsum_cumprod.cummax
    cummin = cumsum_cumprod.cummin
    cumprod = cumsum_cumprod.cumprod
    cumprod_ = cumsum_cumprod.cumprod_
    cumsum = cumsum_cumprod.cumsum
    cumsum_ = cumsum_cumprod.cumsum_
    logcumsumexp = cumsum_cumprod.logcumsumexp

    argsort = sort_topk.argsort
    msort = sort_topk.msort
    sort = sort_topk.sort
    topk = sort_topk.topk

    corrcoef = var_std.corrcoef
    cov = var_std.cov
    std = var_std.std
    var = var_std.var

    mean = sum_mean.mean
    nanmean = sum_mean.nanmean
    nansum = sum_mean.nansum
    prod = sum_mean.prod
    sum = sum_mean.sum
    sum_to_size = sum_mean.sum_to_size

    all = all_any.all
    any = all_any.any
    count_nonzero = all_any.count_nonzero
