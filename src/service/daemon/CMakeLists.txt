add_executable(samepulse-serve address.cpp daemon.cpp installed_camera.cpp)
target_link_libraries(samepulse-serve PRIVATE samepulse_flags samepulse_service)
add_dependencies(samepulse samepulse-serve)
