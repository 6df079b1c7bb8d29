add_library(bluetooth_sensor STATIC sensor.cpp)
target_link_libraries(bluetooth_sensor PUBLIC samepulse_io samepulse_sim)

samepulse_test(bluetooth_test SOURCES decoder_test.cpp link_test.cpp
  LIBRARIES bluetooth_sensor samepulse_shipped)
samepulse_test(bluez_test SOURCES bluez_test.cpp
  LIBRARIES bluetooth_sensor samepulse_platform samepulse_shipped workstation_rig PROGRAMS samepulse)
samepulse_test(stream_test SOURCES stream_test.cpp
  LIBRARIES bluetooth_sensor samepulse_service workstation_rig PROGRAMS samepulse)
samepulse_test(relay_test SOURCES relay_test.cpp LIBRARIES bluetooth_sensor service_world)
