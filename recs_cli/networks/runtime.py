"""Runs ONNX graphs on the CPU. This is the only module that imports ONNX Runtime."""

import os
from collections.abc import Mapping

from numpy.typing import NDArray

from recs_cli.core.errors import DataError


class Session:
    """A loaded graph. Threads may share one, and each run uses a single core.

    A thread for each input beats several on one, and gives the same numbers on any core count.
    """

    def __init__(self, graph: bytes | str, name: str) -> None:
        """Load a serialised graph, or an ONNX file by its path. `name` stands for it in errors.

        Raises:
            DataError: If the runtime can't load the graph.
        """
        # As it loads, the runtime would write a device id in the user's home and try the network.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        # For a host program that loaded the runtime before we could set the variable.
        onnxruntime.disable_telemetry_events()
        self._name = name
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # the runtime's errors share no narrower base
            raise self._failure(error) from error
        # The shape of each input by its name. A dimension of any size is a name or None.
        self.inputs: dict[str, list[int | str | None]] = {
            each.name: each.shape for each in self._session.get_inputs()
        }

    def run(self, inputs: Mapping[str, NDArray]) -> list[NDArray]:
        """The graph's outputs, in its order. Raises DataError if the inputs don't fit it."""
        try:
            return list(self._session.run(None, dict(inputs)))
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> DataError:
        first_line = str(error).partition("\n")[0]
        return DataError(f"Cannot run {self._name}: {first_line}")
