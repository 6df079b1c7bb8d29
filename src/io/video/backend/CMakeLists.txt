pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
pkg_check_modules(WEIGHT_FORMATS REQUIRED IMPORTED_TARGET hdf5 protobuf)
find_library(ONNX_PROTO onnx_proto REQUIRED)
find_library(DLIB_ARCHIVE libdlib.a REQUIRED)

add_executable(unpack_face_model unpack_face_model.cpp)
set_target_properties(unpack_face_model PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_link_libraries(unpack_face_model PRIVATE ${DLIB_ARCHIVE})
add_custom_command(OUTPUT dlib_face_model.cpp COMMAND unpack_face_model dlib_face_model.cpp
                   DEPENDS unpack_face_model)

# Loaded when a video is opened, from ../lib beside the program's folder.
add_library(samepulse_video_backend MODULE
  dlib_face_detector.cpp
  hdf5_tensors.cpp
  libav_decoder.cpp
  module.cpp
  onnx_tensors.cpp
  dlib_face_model.cpp
)
set_target_properties(samepulse_video_backend PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_options(samepulse_video_backend PRIVATE LINKER:--no-undefined)
target_link_libraries(samepulse_video_backend PRIVATE
  PkgConfig::LIBAV PkgConfig::WEIGHT_FORMATS ${ONNX_PROTO} fmt::fmt)
target_compile_definitions(samepulse_video_backend PRIVATE ONNX_ML=1 ONNX_NAMESPACE=onnx)

add_dependencies(samepulse_video samepulse_video_backend)
