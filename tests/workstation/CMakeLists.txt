add_library(workstation_rig STATIC rig.cpp)
target_link_libraries(workstation_rig PUBLIC test_support PRIVATE PkgConfig::SYSTEMD)

samepulse_test(serial_test SOURCES serial_test.cpp LIBRARIES samepulse_io samepulse_sim)
samepulse_test(workstation_test SOURCES workstation_test.cpp
  LIBRARIES workstation_rig samepulse_platform samepulse_sim PROGRAMS samepulse)
samepulse_test(stream_clock_test SOURCES stream_clock_test.cpp
  LIBRARIES samepulse_platform samepulse_shipped samepulse_sim)
