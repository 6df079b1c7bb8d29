find_package(OpenSSL REQUIRED)

samepulse_test(service_test
  SOURCES authenticator.cpp clocks_test.cpp desk_test.cpp flow_test.cpp pairing_test.cpp
    tries_test.cpp vouching_test.cpp world.cpp
  LIBRARIES samepulse_service samepulse_shipped OpenSSL::Crypto)
samepulse_test(serve_test SOURCES serve_test.cpp
  LIBRARIES samepulse_service samepulse_terminal workstation_rig PROGRAMS samepulse)
