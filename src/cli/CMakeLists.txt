# What the command shares with the two programs that it hands over to.
add_library(samepulse_flags STATIC
  action_flags.cpp camera_flags.cpp json_line.cpp method_flags.cpp read_flags.cpp
  stream/arguments.cpp ../service/daemon/settings.cpp)
target_link_libraries(samepulse_flags
  PUBLIC samepulse_eval samepulse_platform samepulse_terminal nlohmann_json::nlohmann_json)

add_executable(samepulse
  demo.cpp
  doctor.cpp
  eval.cpp
  eval_camera.cpp
  eval_guard.cpp
  eval_match.cpp
  guard.cpp
  guard_actions.cpp
  guard_driver.cpp
  inspect.cpp
  live_input.cpp
  main.cpp
  match.cpp
  match_sources.cpp
  models.cpp
  pulse.cpp
  sensor_check.cpp
  serve.cpp
  simulate.cpp
)
target_link_libraries(samepulse PRIVATE samepulse_flags)
add_dependencies(programs samepulse)
