add_library(workstation_rig STATIC rig.cpp)
target_link_libraries(workstation_rig PUBLIC test_support samepulse_sim PRIVATE PkgConfig::SYSTEMD)

samepulse_test(serial_test SOURCES serial_test.cpp LIBRARIES samepulse_io samepulse_sim)
samepulse_test(workstation_test SOURCES workstation_test.cpp
  LIBRARIES workstation_rig samepulse_platform samepulse_sim PROGRAMS samepulse)
samepulse_test(stream_clock_test SOURCES stream_clock_test.cpp
  LIBRARIES samepulse_platform samepulse_shipped samepulse_sim)
samepulse_test(lockers_test SOURCES lockers_test.cpp lock_settings_test.cpp own_locker_test.cpp
  LIBRARIES workstation_rig PROGRAMS samepulse)
samepulse_test(announcing_test SOURCES announcing_test.cpp
  LIBRARIES workstation_rig PROGRAMS samepulse)
samepulse_test(setup_test SOURCES setup_test.cpp
  LIBRARIES bluetooth_sensor workstation_rig PROGRAMS samepulse)
add_executable(test_swaylock test_swaylock.cpp)
samepulse_test(sway_test SOURCES sway_test.cpp
  LIBRARIES workstation_rig samepulse_io PROGRAMS samepulse test_swaylock)
target_compile_definitions(sway_test PRIVATE TEST_SWAYLOCK="$<TARGET_FILE:test_swaylock>"
  PAM_MATRIX="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pam_wrapper/pam_matrix.so")
