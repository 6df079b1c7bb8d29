# `make cortex-m` builds the library for firmware, in build-cortex-m33/lib and build-cortex-m4/lib.
# `make test-cortex-m` runs it on qemu's boards, beside the desktop's library.
CORTEX_M ?= m33 m4

.PHONY: cortex-m test-cortex-m
cortex-m:
	@scripts/install-packages cortex-m
	set -e; for processor in $(CORTEX_M); do \
	  cmake --preset $(PRESET) -B build-cortex-$$processor --toolchain cmake/cortex_m.cmake \
	    --log-level=WARNING --no-warn-unused-cli -DCORTEX_M=$$processor; \
	  cmake --build build-cortex-$$processor -j $(JOBS); \
	done

test-cortex-m: cortex-m
	$(call configure,all test test-cortex-m,TESTS)
	cmake --build build -j $(JOBS) --target firmware_test
	set -e; for processor in $(CORTEX_M); do CORTEX_M=$$processor build/tests/firmware_test; done
