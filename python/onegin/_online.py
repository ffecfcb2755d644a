"""Training on data as they arrive."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _core
from ._arguments import count
from ._data import Data, DataOptions
from ._hmm import HMM
from ._statistics import estimation
from ._stream import Follower

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from typing_extensions import Unpack


class OnlineFit(Follower):
    """Goes on training a model by stepwise EM, following drift.

    A row counts half as much after `half_life` more, which may be infinite. The first model counts
    as `prior_rows` rows. The other keywords are those of `HMM.reestimate`.
    """

    def __init__(
        self,
        model: HMM,
        *,
        half_life: float = 1000,
        batch: int = 100,
        prior_rows: float = 100,
        priors: Mapping[str, ArrayLike] | None = None,
        frozen: Iterable[str] | Mapping[str, ArrayLike] = (),
        variance_floors: ArrayLike = (),
    ) -> None:
        super().__init__(model)
        step = estimation(priors, frozen, variance_floors)
        self._native = _core.streams.OnlineFit(
            model._native, float(half_life), count(batch, "batch", 1), float(prior_rows), step
        )
        self._anew = partial(
            OnlineFit,
            half_life=half_life,
            batch=batch,
            prior_rows=prior_rows,
            priors=step.priors,
            frozen=step.frozen,
            variance_floors=step.variance_floors,
        )

    @property
    def model(self) -> HMM:
        """As it is now."""
        with self._lock:
            return HMM._wrap(self._native.model())

    @property
    def rows(self) -> int:
        """The number that the model has learnt from."""
        return self._native.rows

    @property
    def log_likelihood(self) -> float:
        """Of those rows, each under the model as it was before their batch."""
        return self._native.log_likelihood

    def partial_fit(
        self,
        data: Data,
        lengths: ArrayLike | None = None,
        *,
        whole: bool | None = None,
        threads: int = 0,
        **options: Unpack[DataOptions],
    ) -> OnlineFit:
        """Learns from more data, and returns this object.

        Rows continue their id's sequence, and are learnt from whenever it has `batch` new ones.
        With `whole`, the default for several sequences without ids, they are complete and form
        one batch.
        """
        native, choices = self._read(data, lengths, options)
        with self._lock:
            self._native.partial_fit(native, choices, whole, count(threads, "threads"))
        return self

    def finish(self) -> HMM:
        """Ends the sequences, learns from the rows that wait for a batch, and returns the model."""
        with self._lock:
            self._native.finish()
        return self.model

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return self._anew, (HMM._wrap(self._native.model()),), self._native.to_json()

    def __setstate__(self, state: str) -> None:
        self._native.resume(state)
