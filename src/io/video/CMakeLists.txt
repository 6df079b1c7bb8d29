file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(samepulse_video STATIC ${sources})
target_link_libraries(samepulse_video PUBLIC samepulse_io samepulse_model_files)

if(SAMEPULSE_VIDEO)
  add_subdirectory(backend)
endif()
