cmake_minimum_required(VERSION 3.25)
project(samepulse_examples LANGUAGES C CXX)

set(SAMEPULSE_URL "" CACHE STRING "A git URL to build samepulse from, if it isn't installed")
option(LINK_STATIC "Link the static library" OFF)

if(SAMEPULSE_URL)
  include(FetchContent)
  FetchContent_Declare(samepulse GIT_REPOSITORY ${SAMEPULSE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(samepulse)
else()
  find_package(samepulse 0.1 REQUIRED)
endif()
link_libraries($<IF:$<BOOL:${LINK_STATIC}>,samepulse::static,samepulse::samepulse>)

add_executable(guard guard.c)
add_executable(unlock unlock.cpp)
target_compile_features(unlock PRIVATE cxx_std_20)

# From source, the camera is built only with -DSAMEPULSE_CAMERA=ON.
if(TARGET samepulse::camera)
  add_executable(phone phone.cpp)
  target_compile_features(phone PRIVATE cxx_std_20)
  target_link_libraries(phone PRIVATE
    $<IF:$<BOOL:${LINK_STATIC}>,samepulse::camera_static,samepulse::camera>)
endif()
