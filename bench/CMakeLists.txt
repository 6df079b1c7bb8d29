set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

if(SAMEPULSE_BENCH)
  find_package(benchmark REQUIRED)
  find_library(DNNL dnnl REQUIRED)
  add_executable(camera_bench EXCLUDE_FROM_ALL
    camera/convolutions.cpp
    camera/main.cpp
    camera/networks.cpp
    camera/peak.cpp
  )
  target_include_directories(camera_bench PRIVATE .)
  target_link_libraries(camera_bench PRIVATE
    samepulse_video benchmark::benchmark hwy::hwy ${DNNL})

  add_executable(camera_ratios EXCLUDE_FROM_ALL camera/ratios.cpp speed/timing.cpp)
  target_include_directories(camera_ratios PRIVATE .)
  target_link_libraries(camera_ratios PRIVATE samepulse_video)
  add_dependencies(camera_ratios samepulse)
endif()

if(SAMEPULSE_TESTS)
  add_subdirectory(service)
endif()

add_executable(speed_bench EXCLUDE_FROM_ALL
  speed/encoder.cpp
  speed/main.cpp
  speed/ratios.cpp
  speed/scaling.cpp
  speed/timing.cpp
)
target_include_directories(speed_bench PRIVATE .)
target_link_libraries(speed_bench PRIVATE samepulse_eval samepulse_shipped ${EDF_LIBRARY})
add_dependencies(speed_bench samepulse)
