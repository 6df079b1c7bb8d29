pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)

# Loaded when a video is opened, from ../lib beside the program's folder.
add_library(samepulse_video_backend MODULE libav_decoder.cpp module.cpp)
set_target_properties(samepulse_video_backend PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_options(samepulse_video_backend PRIVATE LINKER:--no-undefined)
target_link_libraries(samepulse_video_backend PRIVATE PkgConfig::LIBAV samepulse_face_model fmt::fmt)

add_dependencies(samepulse_video samepulse_video_backend)
