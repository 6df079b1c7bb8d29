// Input: one message.
#include <cmath>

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

}  // namespace

void try_input(std::string_view input) {
  unless_refused([&] { read_text(service::Fields(input)); });
}

}  // namespace samepulse::fuzz
