target_sources(samepulse_core PRIVATE
  attempt.cpp
  methods.cpp
  paper_features.cpp
  paper_matcher.cpp
  paper_segment.cpp
  phase_agreement.cpp
  pulse_phase.cpp
  result.cpp
  timing_features.cpp
  timing_matcher.cpp
)
# No phasor is infinite, so products needn't call out to check for it.
set_source_files_properties(phase_agreement.cpp pulse_phase.cpp TARGET_DIRECTORY samepulse_core
  PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
