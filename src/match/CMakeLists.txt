target_sources(samepulse_core PRIVATE
  attempt.cpp
  methods.cpp
  paper_features.cpp
  paper_judge.cpp
  paper_segment.cpp
  result.cpp
)
