"""What scikit-learn asks of an estimator, without importing it."""

from __future__ import annotations

import inspect
import sys
from typing import TYPE_CHECKING, Any

from ._errors import Error

if TYPE_CHECKING:
    from typing_extensions import Self


class Estimator:
    """An object whose constructor keeps each argument in an attribute of the same name."""

    @classmethod
    def _get_param_names(cls) -> list[str]:
        arguments = inspect.signature(cls).parameters.values()
        return sorted(a.name for a in arguments if a.kind not in (a.VAR_KEYWORD, a.VAR_POSITIONAL))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, by name."""
        return {name: getattr(self, name) for name in self._get_param_names()}

    def set_params(self, **params: Any) -> Self:
        """Changes some of the constructor's arguments."""
        known = self._get_param_names()
        for name, value in params.items():
            if name not in known:
                raise Error(f"{type(self).__name__} has no {name}; it has: {', '.join(known)}")
            setattr(self, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        return Tags(None, TargetTags(required=False), input_tags=InputTags(allow_nan=True))

    def __repr__(self) -> str:
        arguments = inspect.signature(type(self)).parameters
        given = [
            f"{name}={value!r}"
            for name, value in self.get_params().items()
            if repr(value) != repr(arguments[name].default)
        ]
        return f"{type(self).__name__}({', '.join(given)})"


class NotFittedError(Error, AttributeError):
    """A parameter has been neither fitted nor assigned."""


def not_fitted(model: object, name: str, remedy: str = "call fit, or assign it") -> Exception:
    """The error for a missing parameter: scikit-learn's own, if anyone can be expecting that."""
    kind = getattr(sys.modules.get("sklearn.exceptions"), "NotFittedError", NotFittedError)
    return kind(f"this {type(model).__name__} has no {name} yet; {remedy}")
