#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <source_location>
#include <string_view>

#include "io/source.hpp"

/// What libFuzzer calls, and `replay.cpp` where there is no libFuzzer.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace samepulse::fuzz {

/// Each harness defines this. It may catch only what its parser is documented to throw.
void try_input(std::string_view input);

/// Aborts when a parser breaks a promise.
void expect(bool promise, std::source_location where = std::source_location::current());

/// Cuts `input` after the first `mark`, and returns what stood before it.
std::string_view take_until(std::string_view& input, std::string_view mark);

/// Writes a file into a folder that goes when the program ends.
std::filesystem::path scratch_file(std::string_view name, std::string_view content);

/// The user's settings, a letter for each: r(ate), c(hannel), u(nit of time), p(auses).
io::ReadOptions options_from(std::string_view letters);

/// Checks what `io::Source` promises.
class FrameCheck {
 public:
  static void info(const io::SourceInfo& info);
  void frame(const Frame& frame, OtherChannels others);

 private:
  std::optional<double> last_s_;
};

/// Reads a source to its end under those checks.
void drain(io::Source& source);

}  // namespace samepulse::fuzz
