"""What all the models that have a file share."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    from typing_extensions import Self

    from . import _core


class Saved:
    """A model that can be saved and loaded, and that `print` describes."""

    _kind: ClassVar[type[_core.Saved]]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a model file, which `load`, the command line and C++ all read."""
        self._saved().save(os.fspath(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a model file."""
        return cls._wrap(cls._kind.load(os.fspath(path)))

    def to_json(self) -> str:
        """The text of the model file."""
        return self._saved().to_json()

    @classmethod
    def from_json(cls, text: str) -> Self:
        """The model in the text of a model file."""
        return cls._wrap(cls._kind.from_json(text))

    def __str__(self) -> str:
        return self._saved().summary()

    @classmethod
    def _wrap(cls, native: Any) -> Self:
        model = cls.__new__(cls)
        model.__dict__["_native"] = native
        return model

    def _saved(self) -> _core.Saved:
        native: _core.Saved = self.__dict__["_native"]
        return native


class Immutable(Saved):
    """One that never changes, so that its file says all there is to pickle."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a model is immutable; make a new one with other {name}")

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_json, (self.to_json(),)
