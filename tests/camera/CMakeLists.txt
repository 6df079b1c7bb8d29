samepulse_test(camera_test
  SOURCES fusion_test.cpp networks_test.cpp pulse_stream_test.cpp vectors_test.cpp
  LIBRARIES samepulse_video hwy::hwy allocation_counter)
