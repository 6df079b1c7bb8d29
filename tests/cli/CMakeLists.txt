samepulse_test(cli_test SOURCES commands_test.cpp guard_test.cpp real_data_test.cpp
  LIBRARIES samepulse_sim nlohmann_json::nlohmann_json PROGRAMS samepulse)
