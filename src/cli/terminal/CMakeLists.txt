find_package(CLI11 REQUIRED)

add_library(samepulse_terminal STATIC command_line.cpp manual.cpp output.cpp progress_bar.cpp)
target_compile_definitions(samepulse_terminal PRIVATE SAMEPULSE_VERSION="${PROJECT_VERSION}")
target_link_libraries(samepulse_terminal PUBLIC fmt::fmt PRIVATE CLI11::CLI11 samepulse_line_queue)
