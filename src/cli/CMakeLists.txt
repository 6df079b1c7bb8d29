add_executable(samepulse
  action_flags.cpp
  camera_flags.cpp
  demo.cpp
  doctor.cpp
  eval.cpp
  eval_camera.cpp
  eval_guard.cpp
  eval_match.cpp
  follower.cpp
  guard.cpp
  guard_actions.cpp
  inspect.cpp
  json_line.cpp
  live_input.cpp
  main.cpp
  match.cpp
  match_sources.cpp
  method_flags.cpp
  models.cpp
  pulse.cpp
  read_flags.cpp
  sensor_check.cpp
  serve.cpp
  ../service/daemon/settings.cpp
  simulate.cpp
  stream.cpp
)
target_link_libraries(samepulse PRIVATE samepulse_eval samepulse_terminal nlohmann_json::nlohmann_json)
target_link_libraries(samepulse PRIVATE samepulse_platform)
add_dependencies(programs samepulse)

# Loaded by `serve` and `stream`, from ../lib beside the program's folder.
add_library(samepulse_network MODULE
  action_flags.cpp
  json_line.cpp
  network/module.cpp
  stream/sample_feed.cpp
  ../service/daemon/address.cpp
  ../service/state_folder.cpp
  ../service/daemon/daemon.cpp
  stream/streamer.cpp
)
set_target_properties(samepulse_network PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_options(samepulse_network PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
target_link_libraries(samepulse_network PRIVATE
  samepulse_platform samepulse_eval samepulse_service samepulse_terminal nlohmann_json::nlohmann_json)
add_dependencies(samepulse samepulse_network)
