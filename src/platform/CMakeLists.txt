pkg_check_modules(SYSTEMD REQUIRED IMPORTED_TARGET GLOBAL libsystemd)

add_library(samepulse_platform STATIC
  actions.cpp command.cpp desktop_tie.cpp logind.cpp serial_port.cpp watcher.cpp)
target_link_libraries(samepulse_platform PUBLIC samepulse_io PRIVATE PkgConfig::SYSTEMD Threads::Threads)
