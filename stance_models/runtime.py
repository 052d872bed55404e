"""How every ONNX graph here is run."""

from pathlib import Path

import onnxruntime


def open_session(graph: Path) -> onnxruntime.InferenceSession:
    """Open a graph for single-threaded calls, which any number of threads may make at once.

    Give each call one text. Int8 scales are taken over a whole input, so in a batch the answer
    on one text would depend on the others.
    """
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
