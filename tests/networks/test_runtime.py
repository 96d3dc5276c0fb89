"""Loading and running ONNX graphs."""

import numpy as np
import onnx
import pytest
from onnx import helper

from recs_cli.core.errors import DataError
from recs_cli.networks.runtime import Session


@pytest.fixture
def adder():
    a, b, total = (
        helper.make_tensor_value_info(name, onnx.TensorProto.INT64, ["batch", 2])
        for name in ("a", "b", "total")
    )
    graph = helper.make_graph(
        [helper.make_node("Add", ["a", "b"], ["total"])], "add", [a, b], [total]
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    return model.SerializeToString()


def test_a_graph_runs_from_bytes_or_from_a_file(adder, tmp_path):
    (tmp_path / "add.onnx").write_bytes(adder)
    for graph in (adder, str(tmp_path / "add.onnx")):
        session = Session(graph, "adder")
        assert session.inputs == {"a": ["batch", 2], "b": ["batch", 2]}
        outputs = session.run({"a": np.array([[1, 2]]), "b": np.array([[10, 20]])})
        assert [output.tolist() for output in outputs] == [[[11, 22]]]


def test_a_broken_graph_and_a_wrong_input_name_the_model(adder):
    with pytest.raises(DataError, match="Cannot run adder"):
        Session(adder[:20], "adder")
    with pytest.raises(DataError, match="Cannot run adder"):
        Session(adder, "adder").run({"a": np.array([[1, 2]])})
