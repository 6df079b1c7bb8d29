# `make bench-service` loads a service of its own on loopback. It takes about five minutes.
WEARABLES ?= 2000

.PHONY: bench-service
bench-service:
	$(call configure,bench-service,TESTS)
	cmake --build build -j $(JOBS) --target service_bench
	build/bench/service_bench $(WEARABLES)
