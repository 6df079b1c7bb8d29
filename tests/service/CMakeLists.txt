find_package(OpenSSL REQUIRED)

add_library(service_world STATIC authenticator.cpp world.cpp)
target_link_libraries(service_world PUBLIC samepulse_service samepulse_shipped OpenSSL::Crypto test_support)

samepulse_test(service_test
  SOURCES clocks_test.cpp desktop_test.cpp flow_test.cpp look_test.cpp pairing_test.cpp
    plain_samples_test.cpp radios_test.cpp recovery_test.cpp second_pulses_test.cpp storage_test.cpp
    telling_test.cpp tries_test.cpp vouching_test.cpp
  LIBRARIES service_world)
samepulse_test(scenarios_test SOURCES scenarios.cpp scenarios_test.cpp
  LIBRARIES service_world samepulse::samepulse PROGRAMS samepulse)
samepulse_test(serve_test SOURCES serve_test.cpp unread_output_test.cpp
  LIBRARIES samepulse_service samepulse_terminal workstation_rig PROGRAMS samepulse)
