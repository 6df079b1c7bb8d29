target_sources(samepulse_core PRIVATE
  beat_stream.cpp
  butterworth.cpp
  clock_fit.cpp
  cycles.cpp
  elgendi.cpp
  fft.cpp
  frame.cpp
  pulse_check.cpp
  pulse_stream.cpp
  savitzky_golay.cpp
  segment_cleaner.cpp
  spline_baseline.cpp
  statistics.cpp
  trace.cpp
  welch.cpp
  wipe.cpp
)
