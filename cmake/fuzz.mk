# `make fuzz` runs each fuzzer for FUZZ_SECONDS under ASan and UBSan, and stops at the first fault.
FUZZERS ?= $(notdir $(wildcard fuzz/inputs/*))
FUZZ_SECONDS ?= 600

.PHONY: fuzz
fuzz: override PRESET = fuzz
fuzz:
	$(call configure,fuzz,FUZZ)
	cmake --build build-fuzz -j $(JOBS) --target $(addprefix fuzz_,$(FUZZERS))
	for name in $(FUZZERS); do \
	  mkdir -p build-fuzz/corpus/$$name && \
	  build-fuzz/fuzz/fuzz_$$name build-fuzz/corpus/$$name fuzz/inputs/$$name \
	    -dict=fuzz/words/$$name.dict -artifact_prefix=fuzz/inputs/$$name/ -max_len=2048 \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=30 -malloc_limit_mb=512 || exit; \
	done
