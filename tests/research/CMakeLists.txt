if(NOT SAMEPULSE_RESEARCH)
  return()
endif()

samepulse_test(lab_test SOURCES train/lab_test.cpp
  LIBRARIES samepulse_lab PROGRAMS samepulse samepulse-lab)
samepulse_test(guard_default_training_test SOURCES train/guard_default_test.cpp
  LIBRARIES samepulse_lab PROGRAMS samepulse samepulse-lab)
samepulse_test(reproduce_test SOURCES pulseoblivion/methods_test.cpp
  LIBRARIES samepulse_pulseoblivion_methods)
samepulse_test(pulseoblivion_test SOURCES pulseoblivion/pulseoblivion_test.cpp
  LIBRARIES nlohmann_json::nlohmann_json PROGRAMS samepulse samepulse-lab)
samepulse_test(transid_test SOURCES ppgtransid/transid_test.cpp ppgtransid/rerun_test.cpp
  LIBRARIES samepulse_ppgtransid nlohmann_json::nlohmann_json PROGRAMS samepulse samepulse-lab)
