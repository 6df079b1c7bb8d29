samepulse_test(video_test
  SOURCES clips.cpp commands_test.cpp face_video_test.cpp
  LIBRARIES samepulse_video
  PROGRAMS samepulse)
