add_executable(samepulse-stream sample_feed.cpp streamer.cpp)
target_link_libraries(samepulse-stream PRIVATE samepulse_flags samepulse_service)
add_dependencies(samepulse samepulse-stream)
