# `make bench` times the camera's kernels, networks and whole path on one core.
BENCH_MODELS ?= ../shared/models
BENCH_VIDEO ?= ../shared/data/face/12.mp4

.PHONY: bench
bench: configure
	cmake --build build -j $(JOBS) --target camera_bench
	OMP_NUM_THREADS=1 build/bench/camera_bench $(BENCH_FLAGS) "$(BENCH_MODELS)" "$(BENCH_VIDEO)"
