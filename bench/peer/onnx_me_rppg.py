"""ME-rPPG in ONNX Runtime, on one thread, which `make bench-camera` times beside samepulse's.

Usage: onnx_me_rppg.py WEIGHTS.safetensors CROPS.f32
Prints the processor seconds of a pass over the crops, and then each crop's value.

The graph is built here from the tensors, in the form that ONNX Runtime runs fastest: images stay
channels-first, every layer on them is a 2-D convolution, and constants are folded.
"""

import math
import sys
import time
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from safetensors.numpy import load_file

Floats = NDArray[np.float32]

SIDE = 36
CHANNELS = 32
STATE_SIZE = 128
HEAD_CHANNELS = 32
# The share of the running means and variances that outlasts a crop.
KEEP = math.exp(-0.25993019 / 30)


class Network:
    """Writes the graph of one time step. A state `x` comes in as `x` and leaves as `x.next`."""

    def __init__(self, weights: dict[str, Floats]) -> None:
        self.weights = weights
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self.states: dict[str, list[int]] = {}

        image, side = "crop", SIDE
        for block in range(4):
            image = self.block(f"block{block}.", image, side)
            side = (side + 1) // 2
        row = self.op("MatMul", self.mean(image), weights["head.W"])
        row = self.mamba("head.mamba1.", self.mamba("head.mamba0.", row))
        self.op("Gemm", row, weights["head.dense_w"], weights["head.dense_b"], out="pulse")

    def name_of(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = np.asarray(value, np.int64 if isinstance(value, list) else np.float32)
        self.constants.append(onnx.numpy_helper.from_array(array, f"c{len(self.constants)}"))
        return str(self.constants[-1].name)

    def op(self, kind: str, *inputs: Any, out: str = "", **attributes: Any) -> str:
        out = out or f"v{len(self.nodes)}"
        names = [self.name_of(value) for value in inputs]
        self.nodes.append(onnx.helper.make_node(kind, names, [out], **attributes))
        return out

    def split(self, row: str, sizes: list[int]) -> list[str]:
        parts = [f"{row}.{part}" for part in range(len(sizes))]
        self.nodes.append(onnx.helper.make_node("Split", [row, self.name_of(sizes)], parts, axis=1))
        return parts

    def state(self, name: str, shape: list[int]) -> str:
        self.states[name] = shape
        return name

    def mean(self, image: str) -> str:
        return self.op("Flatten", self.op("GlobalAveragePool", image))

    def silu(self, values: str) -> str:
        return self.op("Mul", values, self.op("Sigmoid", values))

    def convolve(self, name: str, image: str, gain: float = 1, **attributes: Any) -> str:
        kernel, bias = self.weights[name + "_w"][:, :, 0], self.weights[name + "_b"].ravel()
        return self.op("Conv", image, gain * kernel, bias, **attributes)

    def mix(self, image: str, matrix: Floats, *bias: Floats) -> str:
        return self.op("Conv", image, matrix.T[:, :, None, None], *bias)

    def block(self, name: str, image: str, side: int) -> str:
        shortcut = self.mix(image, self.weights[name + "W"])
        image = self.unit(name + "unit1.", self.unit(name + "unit0.", shortcut, side), side)
        return self.convolve(name + "down", self.op("Add", image, shortcut),
                             strides=[2, 2], pads=[0, 0, side % 2, side % 2])

    def standardise(self, name: str, image: str, side: int) -> str:
        """Gives a third of the standard score. The variance is kept over 1 − KEEP."""
        mean = self.state(name + "mean", [1, CHANNELS, side, side])
        variance = self.state(name + "variance", [1, CHANNELS, side, side])
        surprise = self.op("Sub", image, mean)
        self.op("Add", mean, self.op("Mul", surprise, 1 - KEEP), out=mean + ".next")
        variance = self.op("Add", self.op("Mul", variance, KEEP),
                           self.op("Mul", surprise, surprise), out=variance + ".next")
        spread = self.op("Sqrt", self.op("Add", variance, 1e-6 / (1 - KEEP)))
        score = self.op("Mul", self.op("Div", surprise, spread), KEEP / 3 / math.sqrt(1 - KEEP))
        return self.op("Tanh", score)

    def unit(self, name: str, image: str, side: int) -> str:
        weights = self.weights
        third = self.standardise(name, image, side)
        seen = self.convolve(name + "conv1", third, gain=3, pads=[1] * 4)
        seen = self.op("Relu", self.mix(seen, weights[name + "dense_w"], weights[name + "dense_b"]))
        memory = self.mamba(name + "mamba.", self.mean(seen))
        steering = self.op("MatMul", memory, weights[name + "P"] / 3)
        steered = self.op("Add", third, self.op("Reshape", steering, [1, CHANNELS, 1, 1]))
        return self.op("Relu", self.convolve(name + "conv2", steered, gain=3, pads=[1] * 4))

    def mamba(self, name: str, row: str) -> str:
        own = {key.removeprefix(name): value for key, value in self.weights.items()}
        channels = len(own["norm_w"])
        heads, mixed_count = channels // HEAD_CHANNELS, channels + 2 * STATE_SIZE
        gate, newest, step = self.split(self.op("MatMul", row, own["W_in"]),
                                        [channels, mixed_count, heads])

        recent = self.state(name + "recent", [3, mixed_count])
        window = self.op("Concat", recent, newest, axis=0)
        self.op("Slice", window, [1], [4], out=recent + ".next")
        mixed = self.op("ReduceSum", self.op("Mul", window, own["conv_w"][:, 0].T), [0])
        mixed = self.silu(self.op("Add", mixed, own["conv_b"][0]))
        values, write, read = self.split(mixed, [channels, STATE_SIZE, STATE_SIZE])

        values = self.op("Reshape", values, [heads, HEAD_CHANNELS, 1])
        step = self.op("Softplus", self.op("Add", step, own["delta_bias"]))
        step = self.op("Reshape", step, [heads, 1, 1])
        decay = self.op("Exp", self.op("Mul", step, -np.exp(own["Alog"])[:, None, None]))
        state = self.state(name + "state", [heads, HEAD_CHANNELS, STATE_SIZE])
        written = self.op("MatMul", self.op("Mul", step, values), write)
        state = self.op("Add", self.op("Mul", decay, state), written, out=state + ".next")
        recalled = self.op("MatMul", state, self.op("Reshape", read, [STATE_SIZE, 1]))
        recalled = self.op("Add", recalled, self.op("Mul", values, own["D"][:, :, None]))
        gated = self.op("Mul", self.op("Reshape", recalled, [1, channels]), self.silu(gate))
        levelled = self.op("RMSNormalization", gated, own["norm_w"], epsilon=1e-5)
        return self.op("MatMul", levelled, own["W_out"])

    def model(self) -> bytes:
        def declare(shapes: dict[str, list[int]]) -> list[Any]:
            return [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
                    for name, shape in shapes.items()]

        inputs = {"crop": [1, 3, SIDE, SIDE]} | self.states
        outputs = {"pulse": [1, 1]} | {name + ".next": shape for name, shape in self.states.items()}
        graph = onnx.helper.make_graph(self.nodes, "me-rppg", declare(inputs), declare(outputs),
                                       self.constants)
        opset = [onnx.helper.make_opsetid("", 23)]
        return bytes(onnx.helper.make_model_gen_version(graph, opset_imports=opset)
                     .SerializeToString())


class Runner:
    """Two bindings swap the state's buffers, so that none is copied or passes through Python."""

    def __init__(self, network: Network) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
        self.session = onnxruntime.InferenceSession(network.model(), options)
        self.crop = np.zeros((1, 3, SIDE, SIDE), np.float32)
        self.pulse = np.zeros((1, 1), np.float32)
        self.bindings = [self.session.io_binding(), self.session.io_binding()]

        share = onnxruntime.OrtValue.ortvalue_from_numpy
        self.buffers = {name: [share(np.zeros(shape, np.float32)) for _ in self.bindings]
                        for name, shape in network.states.items()}
        for turn, binding in enumerate(self.bindings):
            binding.bind_ortvalue_input("crop", share(self.crop))
            binding.bind_ortvalue_output("pulse", share(self.pulse))
            for name, pair in self.buffers.items():
                binding.bind_ortvalue_input(name, pair[turn])
                binding.bind_ortvalue_output(name + ".next", pair[1 - turn])

    def push(self, crop: Floats) -> float:
        self.crop[0] = crop
        self.session.run_with_iobinding(self.bindings[0])
        self.bindings.reverse()
        return float(self.pulse[0, 0])


def main() -> None:
    runner = Runner(Network(load_file(sys.argv[1])))
    crops = np.fromfile(sys.argv[2], np.float32).reshape(-1, SIDE, SIDE, 3)
    crops = np.ascontiguousarray(crops.transpose(0, 3, 1, 2))
    # The first pass gives the values, and warms ONNX Runtime up.
    values = [runner.push(crop) for crop in crops]
    start_s = time.process_time()
    for crop in crops:
        runner.push(crop)
    print(time.process_time() - start_s, *values, sep="\n")


if __name__ == "__main__":
    main()
