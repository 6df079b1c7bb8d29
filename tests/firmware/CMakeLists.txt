# `make test-cortex-m` builds and runs it, once it has built the boards' programs.
add_executable(firmware_test EXCLUDE_FROM_ALL emulator.cpp firmware_test.cpp ../service/scenarios.cpp)
target_compile_options(firmware_test PRIVATE -O0)
target_link_libraries(firmware_test PRIVATE service_world samepulse::samepulse)

# Here what only a cross build uses gets the project's linters.
set(src ${PROJECT_SOURCE_DIR}/src)
set(example ${PROJECT_SOURCE_DIR}/examples/firmware)
add_library(firmware_sources OBJECT EXCLUDE_FROM_ALL board/host.c board/player.c board/ring_board.c
  ${example}/ring.c ${src}/api/firmware/memory.cpp ${src}/api/firmware/runtime.cpp
  ${src}/core/nn/products_scalar.cpp)
target_include_directories(firmware_sources PRIVATE ${PROJECT_SOURCE_DIR}/include ${example})
target_compile_options(firmware_sources PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fsized-deallocation>)
