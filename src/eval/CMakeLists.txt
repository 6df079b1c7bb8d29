add_library(samepulse_eval STATIC
  camera_agreement.cpp
  chart.cpp
  chart_ruler.cpp
  dataset.cpp
  estimate.cpp
  guard_calibration.cpp
  guard_protocols.cpp
  guard_sessions.cpp
  guard_trials.cpp
  guard_windows.cpp
  inputs.cpp
  match_attempts.cpp
  match_report.cpp
  match_thresholds.cpp
  match_windows.cpp
  page.cpp
  parallel.cpp
  report.cpp
  report_json.cpp
  survey.cpp
  survey_plot.cpp
  track.cpp
  whole_flow.cpp
)
target_link_libraries(samepulse_eval
  PUBLIC samepulse_models samepulse_sim samepulse_video Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)
