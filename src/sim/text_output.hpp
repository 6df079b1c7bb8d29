#pragma once

#include <string>

#include "io/source.hpp"

/// Simulated frames as CSV, which the readers take with no flags. Lines have no line end.
namespace samepulse::sim {

/// A comment that labels the data as simulated and says what it shows, then the columns' names.
std::string text_head(const io::SourceInfo& info, const std::string& description);

std::string text_row(const io::SourceInfo& info, const Frame& frame);

/// A whole file.
std::string to_text(io::Source& source, const std::string& description);

}  // namespace samepulse::sim
