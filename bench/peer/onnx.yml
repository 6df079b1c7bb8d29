# ONNX Runtime, which `make bench` runs beside samepulse's networks. Its CPU build only.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy
  - onnx
  - onnxruntime=*=*cpu*
  - safetensors
