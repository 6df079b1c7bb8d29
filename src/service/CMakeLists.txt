pkg_check_modules(SERVICE_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
  libfido2 libqrencode libsodium simdjson sqlite3)

# What clients send, to plain values. It does no I/O, so it can be fuzzed.
add_library(samepulse_protocol STATIC
  fields.cpp passkey.cpp plain_samples.cpp requests.cpp secrets.cpp)
target_link_libraries(samepulse_protocol
  PUBLIC samepulse_core fmt::fmt PRIVATE PkgConfig::SERVICE_LIBRARIES nlohmann_json::nlohmann_json)

file(GLOB pages CONFIGURE_DEPENDS LIST_DIRECTORIES false RELATIVE ${PROJECT_SOURCE_DIR}/web
  ${PROJECT_SOURCE_DIR}/web/*.html ${PROJECT_SOURCE_DIR}/web/*.js
  ${PROJECT_SOURCE_DIR}/web/*.css ${PROJECT_SOURCE_DIR}/web/*.svg)
list(TRANSFORM pages PREPEND ${PROJECT_SOURCE_DIR}/web/)
list(APPEND pages ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/samepulse-camera.wasm)
add_custom_command(OUTPUT page_files.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${pages}" -DOUTPUT=page_files.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake
  DEPENDS ${pages} samepulse_wasm ${PROJECT_SOURCE_DIR}/cmake/embed_pages.cmake
  COMMENT "Embedding the pages" VERBATIM)
set_source_files_properties(page_files.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(fields|passkey|plain_samples|requests|secrets).cpp$")
add_library(samepulse_service STATIC ${sources} page_files.cpp)
target_link_libraries(samepulse_service
  PUBLIC samepulse_net samepulse_protocol samepulse_sim samepulse_video
  PRIVATE PkgConfig::SERVICE_LIBRARIES nlohmann_json::nlohmann_json)
