pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET GLOBAL libsystemd)

add_library(samepulse_line_queue STATIC line_queue.cpp)
target_link_libraries(samepulse_line_queue PRIVATE fmt::fmt Threads::Threads)

file(GLOB desktop CONFIGURE_DEPENDS desktop/*.cpp)
add_library(samepulse_platform STATIC actions.cpp command.cpp output_relay.cpp serial_port.cpp
  source_reader.cpp stream_clock.cpp watcher.cpp ${desktop})
target_sources(samepulse_platform PRIVATE sensors.cpp bluetooth/bluez.cpp bluetooth/connection.cpp
  bluetooth/objects.cpp bluetooth/scan.cpp bluetooth/source.cpp)
target_link_libraries(samepulse_platform
  PUBLIC samepulse_io samepulse_line_queue PRIVATE PkgConfig::SYSTEMD Threads::Threads)
