samepulse_test(guard_default_test SOURCES behaviour_test.cpp detector_test.cpp early_swap_test.cpp
    skin_test.cpp evaluation_test.cpp
  LIBRARIES samepulse_eval allocation_counter nlohmann_json::nlohmann_json PROGRAMS samepulse)
