"""The guard's encoder in ONNX Runtime, a window at a time, as a peer in `make bench-speed`.

Usage: onnx_encoder.py MODEL.safetensors STEPS.f32

STEPS holds the wave and its slope after the gain control. Prints "encoder", the least processor
time in seconds for all windows, and their mean quality.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

RUNS = 7
STRIDES = (2, 2, 1, 2, 1)
WINDOW_STEPS = 183
HOP_STEPS = 64
MOMENTS = 16
LEAST_WEIGHT = 1e-3


class Graph:
    """Its weights are floats, with which ONNX Runtime's convolutions are fastest."""

    def __init__(self, model: Path) -> None:
        self.tensors = load_file(model)
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [self.constant(each) if isinstance(each, np.ndarray) else each for each in inputs]
        output = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def constant(self, values: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(values, name))
        return name

    def layer(self, name: str) -> tuple[Floats, Floats]:
        one = np.ones(1, np.float32)
        weights = (
            self.tensors[f"encoder.{name}.weight"]
            * self.tensors.get(f"encoder.{name}.output_scale", one)
            * self.tensors.get(f"encoder.{name}.input_scale", one)[:, None]
        )
        return weights, self.tensors[f"encoder.{name}.bias"]


def encoder_of(model: Path) -> bytes:
    graph = Graph(model)
    steps = "window"
    for index, stride in enumerate(STRIDES):
        weights, bias = graph.layer(f"convolution.{index}")
        # With a height of 1, since only 2-D convolutions get its blocked layout.
        kernel = weights.transpose(2, 1, 0)[:, :, None, :]
        steps = graph.add("Relu", graph.add("Conv", steps, kernel, bias, strides=[1, stride]))
    moments = graph.add("Reshape", steps, np.array([-1, MOMENTS]))
    attention = graph.add("Gemm", moments, *graph.layer("attention"), transA=1)
    shares = graph.add("Add", graph.add("Sigmoid", attention), np.array(LEAST_WEIGHT, np.float32))
    pooled = graph.add("Gemm", shares, moments, transA=1, transB=1)
    mean = graph.add("Div", pooled, graph.add("ReduceSum", shares))
    summary = graph.add("Concat", mean, graph.add("ReduceMean", shares), axis=1)
    hidden = graph.add("Relu", graph.add("Gemm", summary, *graph.layer("hidden")))
    output = graph.add("Gemm", hidden, *graph.layer("output"))
    whole = helper.make_graph(
        graph.nodes,
        "encoder",
        [helper.make_tensor_value_info("window", TensorProto.FLOAT, [1, 2, 1, WINDOW_STEPS])],
        [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
        graph.constants,
    )
    made = helper.make_model(whole, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return bytes(made.SerializeToString())


def main(model: Path, steps_file: Path) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(encoder_of(model), options, ["CPUExecutionProvider"])
    steps = np.fromfile(steps_file, np.float32).reshape(-1, 2)
    windows = [
        {"window": steps[first:first + WINDOW_STEPS].T[None, :, None, :].copy()}
        for first in range(0, len(steps) - WINDOW_STEPS + 1, HOP_STEPS)
    ]
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        outputs = [session.run(None, window)[0] for window in windows]
        seconds.append(time.process_time() - start)
    logits = np.concatenate(outputs)[:, -1]
    print("encoder", min(seconds), np.mean(1 / (1 + np.exp(-logits))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
