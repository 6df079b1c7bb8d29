# What the command shares with the two programs that it hands over to.
add_library(samepulse_flags STATIC
  flags.cpp json_line.cpp settings/failed_start.cpp settings/guard_options.cpp settings/policy.cpp
  settings/settings_file.cpp stream/arguments.cpp ../service/daemon/settings.cpp)
target_link_libraries(samepulse_flags
  PUBLIC samepulse_jobs samepulse_platform samepulse_terminal nlohmann_json::nlohmann_json)

file(GLOB sources CONFIGURE_DEPENDS *.cpp setup/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(flags|json_line).cpp$")
add_executable(samepulse ${sources})
target_link_libraries(samepulse PRIVATE samepulse_flags)
add_dependencies(programs samepulse)

# `setup` writes the unit that the package has, with the program's own path.
set(unit_file ${PROJECT_SOURCE_DIR}/packaging/samepulse-guard.service)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${unit_file})
file(READ ${unit_file} unit)
file(CONFIGURE OUTPUT guard_unit.inc CONTENT "R\"unit(@unit@)unit\"" @ONLY)
set_source_files_properties(setup/starters.cpp
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
