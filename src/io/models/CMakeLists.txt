add_library(samepulse_model_files STATIC model_file.cpp)
target_link_libraries(samepulse_model_files PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

add_executable(embed embed.cpp ../output_file.cpp)
set_target_properties(embed PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(embed PRIVATE samepulse_model_files)

file(GLOB model_files CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/models/*.safetensors ${PROJECT_SOURCE_DIR}/models/*.json)
add_custom_command(OUTPUT shipped.cpp COMMAND embed shipped.cpp ${model_files}
  DEPENDS embed ${model_files} COMMENT "Embedding the shipped models")
add_library(samepulse_shipped STATIC shipped.cpp)
target_link_libraries(samepulse_shipped PUBLIC samepulse_core)

add_library(samepulse_models STATIC model_set.cpp)
target_link_libraries(samepulse_models
  PUBLIC samepulse_model_files samepulse_shipped samepulse_io PRIVATE nlohmann_json::nlohmann_json)
