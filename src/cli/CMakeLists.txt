add_executable(samepulse
  camera_flags.cpp
  main.cpp
  pulse.cpp
  read_flags.cpp
)
target_link_libraries(samepulse PRIVATE samepulse_io samepulse_terminal nlohmann_json::nlohmann_json)
target_link_libraries(samepulse PRIVATE samepulse_video)
add_dependencies(programs samepulse)
