"""Holds the ONNX reader to ONNX's own tests, to onnxslim and to PyTorch."""
