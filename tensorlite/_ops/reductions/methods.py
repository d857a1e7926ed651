"""This family's Tensor methods."""

from . import exponentials, extremes, norms, scans, sorting, spread, sums, truth


class ReductionMethods:
    __slots__ = ()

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

    dist = norms.dist
    norm = norms.norm
    renorm = norms.renorm
    renorm_ = norms.renorm_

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
