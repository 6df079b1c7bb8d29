add_executable(samepulse-stream credential.cpp streamer.cpp)
target_link_libraries(samepulse-stream PRIVATE samepulse_flags samepulse_service)
add_dependencies(samepulse samepulse-stream)
