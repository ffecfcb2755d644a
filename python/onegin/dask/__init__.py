"""Fitting, scoring and decoding over Dask (docs/large-data.md).

`data` is a Dask data frame, a bag of sequences or of records, or CSV or Parquet files: a pattern or
a list of paths. The partitions stay on the workers of the current client, or of Dask's own threads.
"""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

try:
    import dask.bag
    import dask.dataframe
except ImportError as error:
    raise ImportError("onegin.dask needs Dask: pip install 'onegin[dask]'") from error

from .. import _fit
from .._data import DataOptions
from .._errors import Error
from .._hmm import HMM
from ._cluster import Cluster
from ._piece import add_results

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["decode", "fit", "score"]


def fit(data: Any, **options: Any) -> _fit.Fit:
    """As `onegin.fit`, by expectation-maximisation. The search for a start runs on an excerpt."""
    if options.get("regressors") or options.get("covariates"):
        raise Error("over Dask, regressors and covariates need init; fit that to a sample")
    reading = {name: options.pop(name) for name in DataOptions.__annotations__ if name in options}
    cluster = Cluster(data, reading, options.get("init"), options.pop("family", None))
    return _fit.fit(cluster.corpus(), **options)


def score(model: HMM, data: Any, **options: Unpack[DataOptions]) -> float:
    """The log-likelihood."""
    return _spread(model, data, options).score(model)


def decode(
    model: HMM, data: Any, *, posteriors: bool = False, **options: Unpack[DataOptions]
) -> Any:
    """The most probable path, as a lazy collection.

    For rows it is the data frame plus `state`, and with `posteriors` plus `p_<state>` for each
    state. For a bag of sequences it is a bag with such a pandas frame of results for each.
    """
    cluster = _spread(model, data, options)
    parts = cluster.decode(model, posteriors)
    if cluster.empty is None:
        return dask.bag.from_delayed(parts)
    meta = add_results(cluster.empty, model, [], [] if posteriors else None)
    return dask.dataframe.from_delayed(parts, meta=meta, verify_meta=False)


def _spread(model: HMM, data: Any, options: DataOptions) -> Cluster:
    cluster = Cluster(data, dict(options), model)
    for message in cluster.warnings:
        warnings.warn(message, stacklevel=3)
    return cluster
