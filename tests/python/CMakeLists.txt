# Python itself has no sanitizer's runtime.
if(NOT SAMEPULSE_PYTHON OR CMAKE_CXX_FLAGS MATCHES -fsanitize)
  return()
endif()

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file ${files})
  string(REGEX REPLACE ".*/test_(.*).py" "python.\\1" name ${file})
  add_test(NAME ${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs ${file})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;SAMEPULSE_PROGRAM=${PROJECT_BINARY_DIR}/bin/samepulse;SAMEPULSE_USUAL_SHARED=${SAMEPULSE_SHARED}")
endforeach()
