# `make test-aarch64` cross-builds the core in build-aarch64/, and runs its tests under qemu-user.
# Four of them take many minutes there, and run only with `AARCH64_SKIP=none`.
AARCH64_SKIP ?= Hours|TnRppg.CrossFades|Networks.Allocate

.PHONY: test-aarch64
test-aarch64:
	@scripts/install-packages demo test-aarch64
	@scripts/fetch-sysroot arm64 build-aarch64/sysroot libeigen3-dev libfmt-dev libfmt9 \
	  libgmock-dev libgtest-dev libhwy-dev libhwy1 librapidcheck-dev nlohmann-json3-dev
	cmake --preset $(PRESET) -B build-aarch64 --toolchain cmake/aarch64.cmake --log-level=WARNING \
	  --no-warn-unused-cli -DSAMEPULSE_CORE_ONLY=ON -DSAMEPULSE_CORE_TESTS=ON
	cmake --build build-aarch64 -j $(JOBS)
	ctest --test-dir build-aarch64 -j $(JOBS) -E '$(AARCH64_SKIP)' --output-on-failure --no-tests=error
