# `make bench` runs both benchmarks, each on one core. docs/speed.md has the method.
BENCH_MODELS ?= ../shared/models
BENCH_VIDEO ?= ../shared/data/face/12.mp4
BENCH_RECORDING ?= build/bench/hour.csv
BENCH_PEER ?= $(CURDIR)/build/bench/peer
BENCH_ONNX ?= $(CURDIR)/build/bench/onnx
ONE_THREAD = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1

.PHONY: bench bench-camera bench-speed
bench: bench-speed bench-camera

bench-camera: $(BENCH_ONNX)/conda-meta/history
	$(call configure,bench-camera,BENCH)
	cmake --build build -j $(JOBS) --target camera_bench camera_ratios samepulse_wasm
	$(ONE_THREAD) build/bench/camera_ratios build/bin/samepulse build/bench "$(BENCH_MODELS)" \
	  "$(BENCH_VIDEO)" "$(BENCH_ONNX)/bin/python" bench/peer/onnx_me_rppg.py
	$(ONE_THREAD) build/bench/camera_bench $(BENCH_FLAGS) "$(BENCH_MODELS)" "$(BENCH_VIDEO)"
	node bench/camera/module.js build/lib/samepulse-camera.wasm "$(BENCH_MODELS)" "$(BENCH_VIDEO)"

bench-speed: $(BENCH_PEER)/conda-meta/history $(BENCH_ONNX)/conda-meta/history
	$(call configure,bench-speed)
	cmake --build build -j $(JOBS) --target speed_bench
	build/bin/samepulse simulate --sensor finger --duration 3600 -o build/bench/hour.csv
	$(ONE_THREAD) build/bench/speed_bench build/bin/samepulse build/bench "$(BENCH_RECORDING)" \
	  "$(BENCH_PEER)/bin/python" "$(BENCH_ONNX)/bin/python"

$(BENCH_PEER)/conda-meta/history: bench/peer/environment.yml
$(BENCH_ONNX)/conda-meta/history: bench/peer/onnx.yml
$(BENCH_PEER)/conda-meta/history $(BENCH_ONNX)/conda-meta/history:
	@command -v micromamba >/dev/null || { echo "The peers are installed by micromamba, which" \
	  "isn't on the PATH." >&2; exit 2; }
	micromamba create --yes --prefix "$(@:/conda-meta/history=)" --file $^
