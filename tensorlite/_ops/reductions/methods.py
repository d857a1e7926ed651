"""This family's Tensor methods."""

from . import (
    calculus,
    distinct,
    exponentials,
    extremes,
    histograms,
    norms,
    ranks,
    scans,
    sorting,
    spread,
    sums,
    truth,
)


class ReductionMethods:
    __slots__ = ()

    diff = calculus.diff

    unique = distinct.unique
    unique_consecutive = distinct.unique_consecutive

    log_softmax = exponentials.log_softmax
    logsumexp = exponentials.logsumexp
    softmax = exponentials.softmax

    amax = extremes.amax
    amin = extremes.amin
    aminmax = extremes.aminmax
    argmax = extremes.argmax
    argmin = extremes.argmin
    max = extremes.max
    min = extremes.min

    bincount = histograms.bincount
    histc = histograms.histc
    histogram = histograms.histogram

    dist = norms.dist
    norm = norms.norm
    renorm = norms.renorm
    renorm_ = norms.renorm_

    kthvalue = ranks.kthvalue
    median = ranks.median
    mode = ranks.mode
    nanmedian = ranks.nanmedian
    nanquantile = ranks.nanquantile
    quantile = ranks.quantile

    cummax = scans.cummax
    cummin = scans.cummin
    cumprod = scans.cumprod
    cumprod_ = scans.cumprod_
    cumsum = scans.cumsum
    cumsum_ = scans.cumsum_
    logcumsumexp = scans.logcumsumexp

    argsort = sorting.argsort
    msort = sorting.msort
    sort = sorting.sort
    topk = sorting.topk

    corrcoef = spread.corrcoef
    cov = spread.cov
    std = spread.std
    var = spread.var

    mean = sums.mean
    nanmean = sums.nanmean
    nansum = sums.nansum
    prod = sums.prod
    sum = sums.sum
    sum_to_size = sums.sum_to_size

    all = truth.all
    any = truth.any
    count_nonzero = truth.count_nonzero
