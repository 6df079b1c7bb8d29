# The core uses no file, socket, clock, thread or global state.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "_scalar\\.cpp$")
if(SAMEPULSE_CORE_ONLY AND NOT SAMEPULSE_CORE_TESTS AND NOT SAMEPULSE_CAMERA)
  list(FILTER sources EXCLUDE REGEX "/(camera|vision)/[^/]+$")
endif()
add_library(samepulse_core STATIC ${sources})
set_target_properties(samepulse_core PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(samepulse_core PRIVATE Eigen3::Eigen hwy::hwy)

# Fused multiply-adds round differently, and only some processors have them.
set_source_files_properties(guard/distances.cpp nn/products.cpp nn/fixed_products.cpp
  nn/fixed_products_plain.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# Unoptimised, all files share one copy of Highway's choice of an instruction set, and it picks a
# null function in those that were compiled for other sets.
set_property(SOURCE guard/distances.cpp nn/products.cpp nn/fixed_products.cpp nn/vision/kernels.cpp
  APPEND PROPERTY COMPILE_OPTIONS -O2)
# GCC 12 would copy each sum between registers in every turn of the loop.
set_property(SOURCE nn/fixed_products.cpp APPEND
  PROPERTY COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)
# No phasor is infinite, so products needn't call out to check for it.
set_source_files_properties(match/phase_agreement.cpp match/pulse_phase.cpp match/shape_features.cpp
  signal/cycle_shape.cpp signal/oscillation.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
# A face is found in the same place on every processor, and -O3 unrolls the loops over vectors.
set_source_files_properties(camera/gradients.cpp camera/motion_liveness.cpp camera/patch.cpp
  camera/patch_comparison.cpp camera/pulse_stream.cpp camera/resample.cpp camera/shrink.cpp
  camera/skin.cpp camera/skin_pulse.cpp camera/face_windows.cpp
  PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=off")
# -O2 leaves loops of unknown length scalar.
set_source_files_properties(camera/face_detector.cpp camera/picture.cpp camera/tn_rppg.cpp
  guard/timeline.cpp session/loop_watch.cpp PROPERTIES COMPILE_OPTIONS -O3)
