"""Opens networks with ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors

from lpr_agent.errors import LprError
from lpr_agent.resources import share_dir


def shipped_network(name: str) -> Path:
    """The ONNX file of a network that comes with the package."""
    return share_dir() / "models" / "networks" / f"{name}.onnx"


def chosen_network(name: str, folder: str, family: str, *patterns: str) -> Path:
    """The user's if their folder has it, else the shipped one. A folder must hold some network of the family."""
    if not folder:
        return shipped_network(name)
    if not any(any(Path(folder).glob(f"{pattern}.onnx")) for pattern in patterns):
        raise LprError(f"{folder} holds no {family} networks: give the --out folder of `lpr-agent train`")
    own = Path(folder) / f"{name}.onnx"
    return own if own.is_file() else shipped_network(name)


def open_session(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    """A CPU session that uses that many threads, and none while it is idle."""
    if not path.is_file():
        raise LprError(f"no network at {path}")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except (
        runtime_errors.Fail,
        runtime_errors.InvalidArgument,
        runtime_errors.InvalidGraph,
        runtime_errors.InvalidProtobuf,
    ) as error:
        raise LprError(f"{path} is not an ONNX network that this ONNX Runtime can load") from error


class Network:
    """An ONNX network as a function of one array."""

    def __init__(self, path: Path, threads: int = 1) -> None:
        self._session = open_session(path, threads)
        self._input = self._session.get_inputs()[0].name

    def __call__(self, array: np.ndarray) -> np.ndarray:
        return self._session.run(None, {self._input: array[None].astype(np.float32, copy=False)})[0][0]
