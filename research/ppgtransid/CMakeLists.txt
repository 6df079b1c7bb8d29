add_library(samepulse_ppgtransid STATIC
  accuracy.cpp
  bench.cpp
  default_method.cpp
  degraded_video.cpp
  exhibits_devices.cpp
  exhibits_features.cpp
  exhibits_people.cpp
  exhibits_systems.cpp
  exhibits_time.cpp
  feature_classifiers.cpp
  network_input.cpp
  random_forest.cpp
  rerun.cpp
  siamese.cpp
  sizes.cpp
  splits.cpp
  study.cpp
  tables.cpp
  trials.cpp
  validation.cpp
  video_pulses.cpp
  windows.cpp
)
# -O2 leaves loops of unknown length scalar.
set_source_files_properties(degraded_video.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_include_directories(samepulse_ppgtransid SYSTEM PRIVATE ${TORCH_API_INCLUDE})
target_link_libraries(samepulse_ppgtransid PUBLIC samepulse_lab samepulse_reproduce
  PRIVATE ${TORCH_CPU_LIBRARY} ${C10_LIBRARY})
