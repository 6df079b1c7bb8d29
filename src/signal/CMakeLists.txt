target_sources(samepulse_core PRIVATE
  butterworth.cpp
)
