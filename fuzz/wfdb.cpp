// Input: a line of letters for the settings, the header, a line "DATA", and the signal files'
// bytes. In the header, a line "SEGMENT" starts that of a record s.
#include <algorithm>

#include "harness.hpp"
#include "io/formats.hpp"
#include "io/input_error.hpp"

void samepulse::fuzz::try_input(std::string_view input) {
  const io::Request request{"a.hea", options_from(take_until(input, "\n"))};
  std::string_view headers = take_until(input, "DATA\n");
  // A header can name any file, and the fuzzer keeps to its own: no first field holds a path.
  for (std::string_view rest = headers; !rest.empty();) {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n\xC2\xA0")));
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    const std::string_view first = line.substr(0, line.find_first_of(" \t"));
    if (first.find('/', first.starts_with("a/") ? 2 : 0) != std::string_view::npos) return;
    rest.remove_prefix(line.size());
  }
  const auto header = scratch_file("a.hea", take_until(headers, "SEGMENT\n"));
  scratch_file("s.hea", headers);
  scratch_file("a.dat", input);
  scratch_file("b.dat", input.substr(input.size() / 2));
  try {
    drain(*io::open_wfdb(header, request));
  } catch (const io::InputError& refusal) {
    expect(std::string_view(refusal.what()).starts_with("a.hea: "));
  }
}
