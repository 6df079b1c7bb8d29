samepulse_test(library_test
  SOURCES api_test.cpp late_token_test.cpp model_test.cpp split_test.cpp wiping_test.cpp
    witnesses_test.cpp
  LIBRARIES samepulse::samepulse samepulse_model_files samepulse_sim samepulse_shipped allocation_counter watched_heap)
samepulse_test(properties_test SOURCES properties_test.cpp
  LIBRARIES samepulse::samepulse samepulse_sim rapidcheck)

if(SAMEPULSE_CORE_ONLY)
  return()
endif()

target_sources(library_test PRIVATE real_data_test.cpp)
target_link_libraries(library_test PRIVATE samepulse_io)

# Here the examples get the project's warnings and linters.
add_library(examples OBJECT ${PROJECT_SOURCE_DIR}/examples/guard.c
                            ${PROJECT_SOURCE_DIR}/examples/phone.cpp
                            ${PROJECT_SOURCE_DIR}/examples/unlock.cpp)
target_link_libraries(examples PRIVATE samepulse::samepulse)

add_test(NAME Install.ProgramManualAndCompletion
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/try-install ${PROJECT_BINARY_DIR})

# A sanitized library needs a runtime that the examples don't link.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  foreach(way FindPackage PkgConfig FetchContent Exports DemoAlone CoreTests)
    add_test(NAME Embedding.${way}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-example ${way} ${PROJECT_BINARY_DIR})
  endforeach()
endif()
