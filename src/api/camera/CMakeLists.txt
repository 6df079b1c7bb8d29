# libsamepulse-camera: the core's camera behind its public API, with the face model inside.
set(SAMEPULSE_FACE_MODEL "" CACHE FILEPATH
    "For a cross build: the face_model.cpp that a native build has written")
set(face_model ${SAMEPULSE_FACE_MODEL})
if(NOT face_model)
  if(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "A cross build of the camera needs SAMEPULSE_FACE_MODEL: see docs/library.md")
  endif()
  find_library(DLIB_ARCHIVE libdlib.a REQUIRED)
  add_executable(unpack_face_model unpack_face_model.cpp)
  set_target_properties(unpack_face_model PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  # It runs once, for less time than optimising it takes.
  target_compile_options(unpack_face_model PRIVATE -O0)
  target_link_libraries(unpack_face_model PRIVATE ${DLIB_ARCHIVE})
  set(face_model ${PROJECT_BINARY_DIR}/face_model.cpp)
  add_custom_command(OUTPUT ${face_model} COMMAND unpack_face_model ${face_model}
                     DEPENDS unpack_face_model)
endif()
add_library(samepulse_face_model OBJECT ${face_model})

add_library(samepulse_camera_api OBJECT c_api.cpp extractors.cpp pictures.cpp)
target_include_directories(samepulse_camera_api PRIVATE ${PROJECT_SOURCE_DIR}/include)

set(objects $<TARGET_OBJECTS:samepulse_camera_api> $<TARGET_OBJECTS:samepulse_face_model>)
add_library(samepulse_camera_static STATIC ${objects}
  "$<FILTER:$<TARGET_OBJECTS:samepulse_core>,INCLUDE,/((camera|nn|signal|vision)/|refuse)[^/]+$>")
add_library(samepulse_camera_shared SHARED ${objects})
target_link_libraries(samepulse_camera_shared PRIVATE samepulse_core)
publish_library(samepulse_camera samepulse-camera camera camera_static
  "The pulse of a face, from a camera's pictures")
