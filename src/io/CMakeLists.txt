find_library(CSV_LIBRARY csv REQUIRED)
find_library(EDF_LIBRARY edf REQUIRED)

add_library(samepulse_io STATIC
  channels.cpp
  clock/burst_spreader.cpp
  clock/row_sorter.cpp
  clock/time_column.cpp
  clock/timed_source.cpp
  edf.cpp
  input_file.cpp
  manifest.cpp
  matlab.cpp
  module.cpp
  open_recording.cpp
  output_file.cpp
  request.cpp
  serial/decoder.cpp
  serial/fields.cpp
  serial/layout.cpp
  serial/link_clock.cpp
  serial/sieve.cpp
  text/cells.cpp
  text/dates.cpp
  text/layout.cpp
  text/lines.cpp
  text/numbers.cpp
  text/plain_rows.cpp
  text/preamble.cpp
  text/table.cpp
  text/text_source.cpp
  wfdb.cpp
  wfdb_header.cpp
  words.cpp
)
target_link_libraries(samepulse_io PUBLIC samepulse_core fmt::fmt)
target_link_libraries(samepulse_io PRIVATE
  nlohmann_json::nlohmann_json ${CSV_LIBRARY} ${EDF_LIBRARY} ${CMAKE_DL_LIBS})

# Loaded when a MATLAB file is opened, from ../lib beside the program's folder.
if(SAMEPULSE_MATLAB)
  pkg_check_modules(MATIO REQUIRED IMPORTED_TARGET GLOBAL matio hdf5 zlib)
  add_library(samepulse_matlab MODULE
    input_file.cpp matlab5_check.cpp matlab_file.cpp request.cpp words.cpp)
  target_link_libraries(samepulse_matlab PRIVATE PkgConfig::MATIO fmt::fmt)
  add_dependencies(samepulse_io samepulse_matlab)
endif()
