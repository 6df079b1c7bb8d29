samepulse_test(reproduce_test SOURCES methods_test.cpp LIBRARIES samepulse_pulseoblivion_methods)
samepulse_test(pulseoblivion_test SOURCES pulseoblivion_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json PROGRAMS samepulse samepulse-lab)
