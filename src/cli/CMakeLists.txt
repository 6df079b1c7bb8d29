# What the command shares with the two programs that it hands over to.
add_library(samepulse_flags STATIC
  flags.cpp json_line.cpp stream/arguments.cpp ../service/daemon/settings.cpp)
target_link_libraries(samepulse_flags
  PUBLIC samepulse_jobs samepulse_platform samepulse_terminal nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(flags|json_line).cpp$")
add_executable(samepulse ${sources})
target_link_libraries(samepulse PRIVATE samepulse_flags)
add_dependencies(programs samepulse)
