target_sources(samepulse_core PRIVATE
  template.cpp
  beat_template.cpp
  distances.cpp
  encoder.cpp
  evidence.cpp
  gain_control.cpp
  local_outlier_factor.cpp
  methods.cpp
  paper_recogniser.cpp
  pulse_gate.cpp
  standard_recogniser.cpp
)
# Fused multiply-adds round differently, and only some processors have them.
set_source_files_properties(distances.cpp TARGET_DIRECTORY samepulse_core
                            PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
