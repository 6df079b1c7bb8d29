add_executable(samepulse
  camera_flags.cpp
  main.cpp
  pulse.cpp
  read_flags.cpp
  simulate.cpp
)
target_link_libraries(samepulse PRIVATE samepulse_io samepulse_terminal nlohmann_json::nlohmann_json)
target_link_libraries(samepulse PRIVATE samepulse_video)
target_link_libraries(samepulse PRIVATE samepulse_sim)
add_dependencies(programs samepulse)
