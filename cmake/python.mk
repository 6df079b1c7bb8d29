# The Python package. `make test` runs its tests.
.PHONY: python bench-python try-pip

python:
	$(call configure,pip python,VIDEO MATLAB PYTHON)
	cmake --build build -j $(JOBS) --target samepulse samepulse_python

bench-python: python
	mkdir -p build/bench
	build/bin/samepulse simulate --sensor finger --duration 3600 -o build/bench/hour.csv
	PYTHONPATH=build/python $(ONE_THREAD) $(PYTHON) bench/python/speed.py build/bin/samepulse \
	  "$(BENCH_RECORDING)"

try-pip:
	@scripts/install-packages demo pip try-pip
	CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) scripts/try-pip $(PYTHON)
