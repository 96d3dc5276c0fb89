"""Pretrained networks: downloads from the model hub, ONNX graphs and their runs."""
