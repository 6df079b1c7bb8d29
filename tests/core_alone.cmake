# The core's tests without the readers, the video or the programs, as a cross build needs them.
# They take the few sources of the simulator and the models that they use.
set(src ${PROJECT_SOURCE_DIR}/src)
add_subdirectory(${src}/io/models models EXCLUDE_FROM_ALL)

samepulse_test(core_test
  SOURCES
    camera/networks_test.cpp camera/pulse_stream_test.cpp camera/vectors_test.cpp
    core/authenticator_test.cpp core/chain_test.cpp core/clock_fit_test.cpp
    core/guard_paper_test.cpp core/match_test.cpp core/precision_test.cpp core/reference_test.cpp
    core/signal_test.cpp guard_default/behaviour_test.cpp
  LIBRARIES test_signals allocation_counter hwy::hwy)
target_compile_definitions(core_test PRIVATE SAMEPULSE_CORE_ONLY)

add_library(test_signals STATIC
  ${src}/eval/beat_finder.cpp ${src}/eval/survey.cpp ${src}/eval/track.cpp ${src}/sim/heart.cpp
  ${src}/sim/machine.cpp ${src}/sim/person.cpp ${src}/sim/pulse_wave.cpp ${src}/sim/simulator.cpp
  ${src}/sim/wear.cpp)
target_compile_options(test_signals PRIVATE -ffp-contract=off)
target_link_libraries(test_signals PUBLIC samepulse_shipped)
add_library(samepulse_sim ALIAS test_signals)
add_subdirectory(library)
