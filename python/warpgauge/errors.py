import traceback
from collections.abc import Sequence
from pathlib import Path


class MeasurementError(RuntimeError):
    """No number can be trusted: nothing ran on the GPU, there is no GPU, or its state broke the validity policy."""

    def __init__(self, reason: str, invalid_samples: Sequence[float] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.invalid_samples = list(invalid_samples)
        """The times that were measured in a state that broke the policy."""


class Skip(BaseException):
    """Raised by Case.skip. It is no Exception, so that a benchmark's own handlers let it through."""


def describe(error: BaseException) -> str:
    """The exception on one line, with the last place that it passed in the benchmark's own file."""
    package = Path(__file__).parent
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).parent != package]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    place = f" ({Path(own[-1].filename).name}:{own[-1].lineno})" if own else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())}{place}"
