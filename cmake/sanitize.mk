# `make test-memory` runs the tests under ASan and UBSan, and `make test-threads` the service's under
# TSan. Each builds in a folder of its own.
# A finding aborts, so that no test can take it for the program's own exit code 1.
SANITIZER_OPTIONS = abort_on_error=1:halt_on_error=1:print_stacktrace=1
SANITIZED_TESTS ?= .

# $(call sanitized,FOLDER,SANITIZERS,TARGETS,TESTS,TAGS,COMPONENTS)
define sanitized
	$(call configure,$(5),$(6),-B $(1) -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1" \
	  -DCMAKE_CXX_FLAGS="-fsanitize=$(2) -fno-sanitize-recover=all")
	cmake --build $(1) -j $(JOBS) --target $(3)
	ASAN_OPTIONS=$(SANITIZER_OPTIONS) UBSAN_OPTIONS=$(SANITIZER_OPTIONS) TSAN_OPTIONS=$(SANITIZER_OPTIONS) \
	  ctest --test-dir $(4) -j $(JOBS) -R '$(SANITIZED_TESTS)' --output-on-failure --no-tests=error
endef

.PHONY: test-memory test-threads
test-memory test-threads: override PRESET = release

test-memory:
	$(call sanitized,build-memory,address$(COMMA)undefined,all,build-memory,all test,$(PROGRAMS) TESTS FUZZ)

test-threads:
	$(call sanitized,build-threads,thread,service_test serve_test scenarios_test,build-threads/tests/service,test-threads,TESTS)

COMMA := ,
