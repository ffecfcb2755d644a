"""What every model does once it has parameters: score, decode and sample."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from .._arguments import Floats, count, floats
from .._emissions import Categorical, Emissions, Precomputed
from .._errors import Error
from .._estimator import Estimator
from .._hmm import HMM
from ._arrays import Lengths, Rows, distributions, log_likelihoods, logarithm, rows, split
from ._defaults import generator, seed
from ._families import Family

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    Path = NDArray[np.intp]

DECODER_ALGORITHMS = frozenset({"viterbi", "map"})
LIKELIHOOD_HOOKS = ("_compute_log_likelihood", "_compute_likelihood")

Method = TypeVar("Method", bound=Callable[..., Any])
_own_hooks: set[object] = set()


def hook(method: Method) -> Method:
    """Marks a method that the library may bypass for as long as nobody overrides it."""
    _own_hooks.add(method)
    return method


class Inference(Estimator):
    """The methods that only read the parameters.

    In each method, `X` is T x D, and `lengths` divides its rows into sequences.
    """

    _family: ClassVar[type[Family] | None] = None

    startprob_: Floats
    transmat_: Floats
    n_features: Any
    n_components: int
    algorithm: str
    random_state: Any
    implementation: str

    def score(self, X: ArrayLike, lengths: Lengths = None) -> float:
        """The log-likelihood of the data."""
        model, values, lengths = self._pose(X, lengths)
        return model.log_likelihood(values, lengths)

    def score_samples(self, X: ArrayLike, lengths: Lengths = None) -> tuple[float, Floats]:
        """The log-likelihood of the data, and the T x K posteriors."""
        model, values, lengths = self._pose(X, lengths)
        return model.log_likelihood(values, lengths), model.posteriors(values, lengths)

    def predict_proba(self, X: ArrayLike, lengths: Lengths = None) -> Floats:
        """T x K: each state's probability given the whole sequence."""
        model, values, lengths = self._pose(X, lengths)
        return model.posteriors(values, lengths)

    def decode(
        self, X: ArrayLike, lengths: Lengths = None, algorithm: str | None = None
    ) -> tuple[float, Path]:
        """The log probability of a path and the data together, and that path.

        It is the best path for "viterbi", and the most probable state of each row for "map".
        """
        algorithm = algorithm or self.algorithm
        if algorithm not in DECODER_ALGORITHMS:
            raise Error(f"algorithm is {algorithm!r}; it may be: viterbi, map")
        model, values, lengths = self._pose(X, lengths)
        path = (model.viterbi if algorithm == "viterbi" else model.posterior_path)(values, lengths)
        return path.log_probability, path.states.astype(np.intp)

    def predict(self, X: ArrayLike, lengths: Lengths = None) -> Path:
        """The path that `decode` finds."""
        return self.decode(X, lengths)[1]

    def sample(
        self, n_samples: int = 1, random_state: Any = None, currstate: int | None = None
    ) -> tuple[Rows, Path]:
        """One simulated sequence and its states, the first of which is `currstate` if given."""
        self._check()
        source = self.random_state if random_state is None else random_state
        if self._family is not None and not self._overrides("_generate_sample_from_state"):
            return self._draw(self._family(self), n_samples, source, currstate)
        source = generator(source)
        chain = self._starting_in(currstate, Categorical(np.ones((self.n_components, 1))))
        states = chain.sample(n_samples, seed(source)).states.astype(np.intp)
        values = [self._generate_sample_from_state(k, random_state=source) for k in states]
        return np.atleast_2d(np.array(values)), states

    @hook
    def _check(self) -> None:
        """Raises `ValueError` unless the parameters are valid."""
        self._with_emissions(Precomputed(self.n_components))
        for name in ("startprob_", "transmat_"):
            setattr(self, name, np.asarray(getattr(self, name)))

    @hook
    def _compute_log_likelihood(self, X: Rows) -> Floats:
        """T x K: of each row under each state. A new family overrides this or the next."""
        if self._family is not None:
            family = self._family(self)
            return log_likelihoods(family.emissions(), family.adapt(rows(X)))
        if not self._overrides("_compute_likelihood"):
            raise NotImplementedError(f"{type(self).__name__} needs _compute_log_likelihood")
        return logarithm(self._compute_likelihood(X))

    @hook
    def _compute_likelihood(self, X: Rows) -> Floats:
        """The same, not as logarithms."""
        with np.errstate(under="ignore"):
            return np.exp(self._compute_log_likelihood(X))

    @hook
    def _generate_sample_from_state(self, state: int, random_state: Any = None) -> ArrayLike:
        """One row that `state` emits. Without a family it has no columns."""
        if self._family is None:
            return ()
        row: Rows = self._draw(self._family(self), 1, random_state, state)[0][0]
        return row

    def _overrides(self, *names: str) -> bool:
        methods = (getattr(self, name) for name in names if hasattr(self, name))
        return any(getattr(method, "__func__", None) not in _own_hooks for method in methods)

    def _rows(self, X: ArrayLike) -> Rows:
        return rows(X) if self._family is None else self._family(self).adapt(rows(X))

    def _with_emissions(self, emissions: Emissions) -> HMM:
        """A model with the present chain. None is kept, since arrays can change in place."""
        states = self.n_components
        start = distributions(self, "startprob_", states)
        return HMM(start, distributions(self, "transmat_", states, states), emissions)

    def _pose(self, X: ArrayLike, lengths: Lengths) -> tuple[HMM, Rows, Lengths]:
        """A model and data for the library: these, or the log-likelihoods that a hook gives."""
        if self._overrides("_check"):
            self._check()
        if self._family is None or self._overrides(*LIKELIHOOD_HOOKS):
            return self._pose_lattices(self._rows(X), lengths)
        family = self._family(self)
        return self._with_emissions(family.emissions()), family.adapt(rows(X)), lengths

    def _pose_lattices(self, X: Rows, lengths: Lengths) -> tuple[HMM, Floats, list[int]]:
        """A hook sees one sequence at a time, since it may look at earlier rows."""
        lattices = [self._lattice(part) for part in split(X, lengths)]
        model = self._with_emissions(Precomputed(self.n_components))
        return model, np.vstack(lattices), [len(lattice) for lattice in lattices]

    def _lattice(self, X: Rows) -> Floats:
        scaled = self._overrides("_compute_likelihood") and (
            self.implementation == "scaling" or not self._overrides("_compute_log_likelihood")
        )
        name = LIKELIHOOD_HOOKS[scaled]
        values = floats(getattr(self, name)(X), f"the result of {name}", 2)
        logs = logarithm(values) if scaled else values
        if logs.shape[1] != self.n_components or np.isnan(logs).any():
            raise Error(f"{name} must give a column for each state, and no NaN")
        return logs

    def _starting_in(self, state: int | None, emissions: Emissions) -> HMM:
        model = self._with_emissions(emissions)
        if state is None:
            return model
        if count(state, "currstate") >= model.states:
            raise Error(f"there is no state {state} among {model.states}")
        return HMM(np.arange(model.states) == state, model.transitions, emissions)

    def _draw(
        self, family: Family, steps: int, source: Any, state: int | None
    ) -> tuple[Rows, Path]:
        values, states = self._starting_in(state, family.emitting()).sample(steps, seed(source))
        values = values if values.ndim == 2 else values[:, None]
        return values.astype(np.intp) if family.whole_numbers else values, states.astype(np.intp)
