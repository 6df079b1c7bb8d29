# A thin front for CMakePresets.json. The programs land in build/bin/.
PRESET ?= release
JOBS ?= $(shell nproc)
# Debian's, which has the packages that are installed here.
PYTHON ?= /usr/bin/python3

# $(call configure,TAGS,COMPONENTS[,OPTIONS]) installs the packages with those tags in packages.txt,
# and turns on those components of CMakeLists.txt. A folder keeps the components that it had, so
# targets can follow one another with nothing built twice.
define configure
@scripts/install-packages demo $(1)
cmake --preset $(PRESET) --log-level=WARNING -DSAMEPULSE_ALL=OFF $(2:%=-DSAMEPULSE_%=ON) $(3) \
  $(if $(filter PYTHON,$(2)),-DPython_EXECUTABLE=$(PYTHON))
endef
PROGRAMS = VIDEO MATLAB SERVICE RESEARCH

.PHONY: all demo test lint format clean
# The targets share build/, and each builds in parallel by itself.
.NOTPARALLEL:

all:
	$(call configure,all,$(PROGRAMS))
	cmake --build build -j $(JOBS) --target programs

demo:
	$(call configure)
	cmake --build build -j $(JOBS) --target samepulse
	build/bin/samepulse demo

test:
	$(call configure,all test,$(PROGRAMS) PYTHON TESTS FUZZ)
	cmake --build build -j $(JOBS)
	ctest --test-dir build -j $(JOBS) --output-on-failure --no-tests=error

lint:
	$(call configure,all lint,$(PROGRAMS) PYTHON TESTS FUZZ BENCH)
	cmake --build build -j $(JOBS)
	JOBS=$(JOBS) scripts/lint

format:
	@scripts/install-packages format
	git ls-files --cached --others --exclude-standard '*.[ch]' '*.[ch]pp' | xargs clang-format-19 -i
	@scripts/install-node-packages
	npm run --silent format

clean:
	rm -rf build

include $(wildcard cmake/*.mk)
