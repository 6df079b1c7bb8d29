samepulse_test(eval_test SOURCES eval_test.cpp guard_scenes_test.cpp LIBRARIES samepulse_eval)
samepulse_test(eval_guard_test SOURCES eval_guard_test.cpp
  LIBRARIES samepulse_sim nlohmann_json::nlohmann_json PROGRAMS samepulse)
