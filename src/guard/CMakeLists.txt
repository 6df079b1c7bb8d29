target_sources(samepulse_core PRIVATE
  bank.cpp
  beat_template.cpp
  encoder.cpp
  evidence.cpp
  leveller.cpp
  local_outlier_factor.cpp
  methods.cpp
  paper_recogniser.cpp
  pulse_gate.cpp
  standard_recogniser.cpp
)
