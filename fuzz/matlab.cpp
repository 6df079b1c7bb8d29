// Input: a MATLAB 5 file from its version number on, which the check before matio reads.
#include "harness.hpp"
#include "io/input_error.hpp"
#include "io/matlab_file.hpp"

void samepulse::fuzz::try_input(std::string_view input) {
  constexpr std::size_t kTitleBytes = 124;
  const auto path = scratch_file("a.mat", std::string(kTitleBytes, ' ').append(input));
  try {
    io::check_matlab5(io::InputFile(path, {"a.mat", {}}));
  } catch (const io::InputError& refusal) {
    expect(std::string_view(refusal.what()).starts_with("a.mat: "));
  }
}
