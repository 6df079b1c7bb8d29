# `make bench-phone` has the phone's page read a real face in headless Chromium, on one core. It takes
# about two minutes. The face and the weights come from $SAMEPULSE_SHARED, or ../shared.
BENCH_CORE ?= 0

.PHONY: bench-phone
bench-phone:
	$(call configure,bench-service bench-phone,VIDEO SERVICE)
	cmake --build build -j $(JOBS) --target samepulse
	@scripts/install-node-packages
	taskset -c $(BENCH_CORE) node bench/phone/main.js
