# dlib is slow without optimisation, which the tests' own sources don't get.
add_library(dlib_detector STATIC dlib_detector.cpp)
target_link_libraries(dlib_detector PRIVATE ${DLIB_ARCHIVE})

samepulse_test(camera_library_test
  SOURCES api_test.cpp detector_test.cpp pictures_test.cpp wiping_test.cpp
  LIBRARIES samepulse::camera_static samepulse::samepulse samepulse_sim samepulse_video
    dlib_detector hwy::hwy)

add_test(NAME CameraModule.AgreesWithNative
  COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/module.test.js)
set_tests_properties(CameraModule.AgreesWithNative PROPERTIES
  ENVIRONMENT "SAMEPULSE_BUILD=${PROJECT_BINARY_DIR};SAMEPULSE_USUAL_SHARED=${SAMEPULSE_SHARED}")
