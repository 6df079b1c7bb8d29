add_library(samepulse_io STATIC
  output_file.cpp
)
target_link_libraries(samepulse_io PUBLIC samepulse_core fmt::fmt)
