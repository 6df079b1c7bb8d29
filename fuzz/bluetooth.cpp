// Input: a line of letters for the settings, with U for a UART in place of a Polar sensor. Then
// steps, each a byte for what happens, a byte for a length, and a packet that long. The first
// byte's lowest two bits are 0 or 1 for data, 2 for the control point and 3 for a new connection.
// Its other bits are the time since the last step, in sixteenths of a second.
#include "harness.hpp"
#include "io/ble/decoder.hpp"
#include "io/input_error.hpp"

void samepulse::fuzz::try_input(std::string_view input) {
  using namespace io::ble;
  const std::string_view letters = take_until(input, "\n");
  const bool is_uart = letters.find('U') != std::string_view::npos;
  io::ReadOptions options = options_from(letters);
  if (!is_uart) options.channel.reset();
  const auto decoder =
      make_decoder(is_uart ? Protocol::uart : Protocol::polar, {"sensor", options});
  FrameCheck check;
  double now_s = 1000;
  double connected_s = now_s;
  decoder->connect(now_s);
  while (input.size() >= 2) {
    const unsigned step = static_cast<std::uint8_t>(input[0]);
    const std::string_view packet = input.substr(2, static_cast<std::uint8_t>(input[1]));
    input.remove_prefix(2 + packet.size());
    now_s += static_cast<double>(step >> 2U) / 16;
    if (step % 4 == 3) decoder->connect(connected_s = now_s);
    try {
      decoder->feed(step % 4 == 2 ? Pipe::control : Pipe::data, packet, now_s);
      decoder->advance(now_s);
    } catch (const io::InputError& refusal) {
      expect(std::string_view(refusal.what()).starts_with("sensor: "));
      decoder->connect(connected_s = now_s);
    }
    // The least MTU has room for so much.
    expect(decoder->take_command().value_or("").size() <= 20);
    if (decoder->info()) FrameCheck::info(*decoder->info());
    while (const auto frame = decoder->pop()) {
      expect(decoder->info() && frame->time_s > connected_s);
      check.frame(*frame, decoder->info()->others);
    }
  }
}
