find_library(CSV_LIBRARY csv REQUIRED)
find_library(EDF_LIBRARY edf REQUIRED)
pkg_check_modules(UNPACKERS REQUIRED IMPORTED_TARGET GLOBAL flac zlib)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ble/*.cpp clock/*.cpp serial/*.cpp text/*.cpp)
list(FILTER sources EXCLUDE REGEX "/matlab(5_check|_file).cpp$")
add_library(samepulse_io STATIC ${sources})
target_link_libraries(samepulse_io PUBLIC samepulse_core fmt::fmt)
target_link_libraries(samepulse_io PRIVATE
  nlohmann_json::nlohmann_json ${CSV_LIBRARY} ${EDF_LIBRARY} PkgConfig::UNPACKERS ${CMAKE_DL_LIBS})

# Loaded when a MATLAB file is opened, from ../lib beside the program's folder.
if(SAMEPULSE_MATLAB)
  pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET GLOBAL matio hdf5 zlib)
  add_library(samepulse_matlab MODULE
    input_file.cpp matlab5_check.cpp matlab_file.cpp request.cpp words.cpp)
  target_link_libraries(samepulse_matlab PRIVATE PkgConfig::MATIO fmt::fmt)
  add_dependencies(samepulse_io samepulse_matlab)
endif()
