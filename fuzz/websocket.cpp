// Input: one message.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "harness.hpp"
#include "service/requests.hpp"
#include "service/secrets.hpp"

namespace samepulse::fuzz {
namespace {

template <typename Read>
void unless_refused(Read read) {
  try {
    read();
  } catch (const service::Refusal& refusal) {
    expect(refusal.status() == service::Refusal::malformed);
  }
}

void read_text(const service::Fields& message) {
  Sensor sensor;
  unless_refused([&] { sensor = service::read_hello(message, service::kPhoneProtocol).sensor; });
  expect(sensor.channels >= 1 && sensor.channels <= kMaxChannels);
  unless_refused([&] { expect(std::isfinite(service::read_pong(message).time_s.value_or(0))); });
  unless_refused([&] {
    const std::vector<Frame> frames = service::read_samples(message, sensor);
    expect(frames.size() <= service::kMostSamplesInMessage);
    for (const Frame& frame : frames) expect(std::isfinite(frame.time_s));
  });
  unless_refused([&] { expect(service::read_name(message).find('\n') == std::string::npos); });
  unless_refused([&] { expect(!service::read_pin(message).empty()); });
  unless_refused([&] {
    const std::string code = service::tidy_code(message.text("code"));
    expect(service::tidy_code(code) == code);
  });
  unless_refused([&] {
    const service::Fields passkey = message.object("passkey");
    expect(service::to_base64(passkey.bytes("signature")) == passkey.text("signature"));
  });
}

bool have_same_bits(const std::vector<double>& first, const std::vector<double>& second) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
  return std::ranges::equal(first, second, {}, bits, bits);
}

/// What the quick reader takes, `Fields` must take too, and read alike.
void compare_readers(std::string_view input, std::size_t width) try {
  const auto lists = service::read_plain_samples(input, width);
  if (!lists) return;
  const service::Fields message(input);
  expect(message.text("type") == "samples");
  expect(have_same_bits(lists->times, message.numbers("times")));
  expect(have_same_bits(lists->values, message.rows("values", width)));
} catch (const service::Refusal&) {
  expect(false);
}

}  // namespace

void try_input(std::string_view input) {
  for (const std::size_t width : {1, 2, 6}) compare_readers(input, width);
  unless_refused([&] { read_text(service::Fields(input)); });
}

}  // namespace samepulse::fuzz
