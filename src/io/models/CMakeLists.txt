add_library(samepulse_model_files STATIC model_file.cpp model_formats.cpp safetensors.cpp)
target_link_libraries(samepulse_model_files PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json)

set(files guard-default.safetensors guard-paper.safetensors match-default.safetensors match-paper.json)
list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/models/)
embed_models(shipped_models.cpp "kGuardDefault;kGuardPaper;kMatchDefault;kMatchPaperJson" ${files})
add_library(samepulse_shipped STATIC shipped.cpp shipped_models.cpp)
target_link_libraries(samepulse_shipped PUBLIC samepulse_core PRIVATE samepulse_model_files)

add_library(samepulse_models STATIC model_set.cpp)
target_link_libraries(samepulse_models
  PUBLIC samepulse_model_files samepulse_shipped samepulse_io PRIVATE nlohmann_json::nlohmann_json)
