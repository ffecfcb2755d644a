"""The exceptions that the library raises."""


class Error(ValueError):
    """Bad data, a bad model or bad options. The message says what is wrong and where."""

    def __str__(self) -> str:
        # Subclasses keep their details in `args` too, which is what pickle restores.
        return str(self.args[0]) if self.args else ""


class DataError(Error):
    """A value that the model cannot take, at `row` and `column`, both counted from 0."""

    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message, row, column)
        self.row = row
        self.column = column


class ImpossibleSequence(Error):
    """A `sequence` of probability zero: no path survives its `step`. Both are counted from 0."""

    def __init__(self, message: str, sequence: int, step: int) -> None:
        super().__init__(message, sequence, step)
        self.sequence = sequence
        self.step = step
