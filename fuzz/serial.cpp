// Input: a line of letters for the settings, and then a link's bytes. They come a line at a time,
// and a byte from 1 to 7 before a line sets the pace from there on.
#include <array>

#include "harness.hpp"
#include "io/input_error.hpp"
#include "io/serial/decoder.hpp"

void samepulse::fuzz::try_input(std::string_view input) {
  constexpr std::array kPacesS{0.0, 0.001, 0.01, 0.04, 0.1, 0.7, 3.0};
  io::serial::Decoder decoder({"port", options_from(take_until(input, "\n"))});
  FrameCheck check;
  double pace_s = 0.1;
  double now_s = 1000;
  try {
    while (!input.empty()) {
      const auto first = static_cast<std::size_t>(input.front()) - 1;
      if (first < kPacesS.size()) {
        pace_s = kPacesS[first];
        input.remove_prefix(1);
      }
      now_s += pace_s;
      decoder.feed(take_until(input, "\n"), now_s);
      decoder.feed("\n", now_s);
      if (decoder.info()) FrameCheck::info(*decoder.info());
      while (const auto frame = decoder.pop()) check.frame(*frame, decoder.info()->others);
    }
  } catch (const io::InputError& refusal) {
    expect(!decoder.info() && std::string_view(refusal.what()).starts_with("port: "));
  }
}
