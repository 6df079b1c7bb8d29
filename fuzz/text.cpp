// Input: a line of letters for the settings, with l for a live stream, z for gzip and j for a next
// line that is a BIDS sidecar, and then the text.
#include "harness.hpp"
#include "io/formats.hpp"
#include "io/input_error.hpp"

void samepulse::fuzz::try_input(std::string_view input) {
  const std::string_view letters = take_until(input, "\n");
  const auto has = [letters](char letter) {
    return letters.find(letter) != std::string_view::npos;
  };
  const io::Request request{"text.csv", options_from(letters)};
  scratch_file("physio.json", has('j') ? take_until(input, "\n") : "{}");
  const auto path = scratch_file("physio.tsv", input);
  try {
    io::InputFile file(path, request);
    if (has('z')) file.gunzip();
    drain(*io::open_text(std::move(file), has('l') ? io::Arrival::live : io::Arrival::stored,
                         io::find_sidecar(path, request)));
  } catch (const io::InputError& refusal) {
    expect(std::string_view(refusal.what()).starts_with("text.csv: "));
  }
}
