target_sources(samepulse_core PRIVATE
  pos.cpp
  pos_extractor.cpp
  pulse_stream.cpp
)
