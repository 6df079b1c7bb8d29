add_executable(samepulse
  main.cpp
)
target_link_libraries(samepulse PRIVATE samepulse_io samepulse_terminal nlohmann_json::nlohmann_json)
add_dependencies(programs samepulse)
