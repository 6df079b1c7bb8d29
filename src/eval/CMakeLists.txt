file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(samepulse_eval STATIC ${sources})
target_link_libraries(samepulse_eval
  PUBLIC samepulse_models samepulse_sim samepulse_video Threads::Threads
  PRIVATE nlohmann_json::nlohmann_json)
