add_library(samepulse_video STATIC
  backend.cpp
  canvas.cpp
  container.cpp
  live_face.cpp
  models.cpp
  open_video.cpp
  tensor_names.cpp
)
target_link_libraries(samepulse_video PUBLIC samepulse_io samepulse_model_files)

if(SAMEPULSE_VIDEO)
  add_subdirectory(backend)
endif()
