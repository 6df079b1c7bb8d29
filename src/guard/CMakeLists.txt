target_sources(samepulse_core PRIVATE
  beat_template.cpp
  local_outlier_factor.cpp
  methods.cpp
  paper_recogniser.cpp
)
