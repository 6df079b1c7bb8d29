cmake_minimum_required(VERSION 3.25)
project(samepulse VERSION 0.2.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno -fno-semantic-interposition)
include_directories(src)

include(CMakeDependentOption)
include(GNUInstallDirs)
cmake_dependent_option(SAMEPULSE_CORE_ONLY "Build the library alone" OFF PROJECT_IS_TOP_LEVEL ON)
option(SAMEPULSE_CORE_TESTS "With the library alone, build the core's tests too" OFF)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(hwy REQUIRED GLOBAL)

# The core uses no file, socket, clock, thread or global state. Its folders add their sources.
add_library(samepulse_core STATIC)
target_link_libraries(samepulse_core PRIVATE Eigen3::Eigen hwy::hwy)
add_custom_target(programs)

# In order of dependency: a folder may use those before it.
foreach(folder core/signal core/nn core/guard core/match core/session api)
  add_subdirectory(src/${folder})
endforeach()
if(SAMEPULSE_CORE_ONLY AND NOT SAMEPULSE_CORE_TESTS)
  return()
endif()
add_subdirectory(src/core/camera)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
enable_testing()
if(SAMEPULSE_CORE_ONLY)
  add_subdirectory(tests)
  return()
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
foreach(folder io io/models io/video sim eval platform service/net service cli/terminal cli
    service/daemon)
  add_subdirectory(src/${folder})
endforeach()

add_subdirectory(research)
add_subdirectory(packaging)
add_subdirectory(tests)
add_subdirectory(bench)
add_subdirectory(fuzz)
