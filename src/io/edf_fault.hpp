#pragma once

#include <string>

#include "io/input_file.hpp"

namespace samepulse::io {

/// Which field of its header made EDFlib refuse a file. EDFlib itself doesn't say.
std::string edf_fault(const InputFile& file);

}  // namespace samepulse::io
