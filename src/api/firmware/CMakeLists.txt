# libsamepulse.a for a processor with no operating system: the default methods, with no exceptions,
# vectors or heap.
set(src ${PROJECT_SOURCE_DIR}/src)
foreach(folder guard match nn session signal)
  file(GLOB found CONFIGURE_DEPENDS ${src}/core/${folder}/*.cpp)
  list(APPEND sources ${found})
endforeach()
# Those that use Highway. Only the papers' methods need the first.
list(FILTER sources EXCLUDE REGEX "/(distances|products|fixed_products)\\.cpp$")

embed_models(default_models.cpp "kGuardModel;kMatchModel"
  ${SAMEPULSE_GUARD_MODEL} ${SAMEPULSE_MATCH_MODEL})
add_library(samepulse_parts STATIC ${sources} default_models.cpp)
add_library(samepulse_calls OBJECT memory.cpp runtime.cpp
  ../c_api.cpp ../engine.cpp ../events.cpp ../options.cpp)
foreach(target samepulse_parts samepulse_calls)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${target} PRIVATE
    SAMEPULSE_FIRMWARE SAMEPULSE_VERSION="${PROJECT_VERSION}" EIGEN_NO_MALLOC)
  # Without fused multiply-adds, it rounds as the desktop does.
  target_compile_options(${target} PRIVATE -Os -fno-exceptions -fno-rtti -fno-threadsafe-statics
    -ffunction-sections -fdata-sections -ffp-contract=off -fcx-limited-range)
  target_link_libraries(${target} PRIVATE Eigen3::Eigen)
endforeach()
# These take nearly all of the time. newlib-nano's memset would go a byte at a time.
set(hot guard/gain_control.cpp nn/fixed_products_plain.cpp
  nn/products_scalar.cpp session/loop_watch.cpp)
list(TRANSFORM hot PREPEND ${src}/core/)
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-loop-distribute-patterns")

# One object that shows only the C API. So its `operator new` serves the library alone, and a
# program in C needs no C++ runtime.
separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
add_custom_command(OUTPUT samepulse.o
  COMMAND ${CMAKE_CXX_COMPILER} ${flags} -r -nostdlib -Wl,--force-group-allocation
    $<TARGET_OBJECTS:samepulse_calls> $<TARGET_FILE:samepulse_parts> -lstdc++_nano -o linked.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=samepulse_* linked.o samepulse.o
  DEPENDS samepulse_calls $<TARGET_OBJECTS:samepulse_calls> samepulse_parts
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(samepulse_static STATIC samepulse.o)
set_target_properties(samepulse_static PROPERTIES OUTPUT_NAME samepulse LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(samepulse_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(samepulse_static INTERFACE m)
target_link_options(samepulse_static INTERFACE LINKER:--gc-sections)
add_library(samepulse::static ALIAS samepulse_static)
