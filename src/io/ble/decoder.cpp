#include "io/ble/decoder.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/ble/polar_control.hpp"
#include "io/ble/polar_stream.hpp"
#include "io/channels.hpp"
#include "io/serial/decoder.hpp"

namespace samepulse::io::ble {
namespace {

class UartDecoder final : public Decoder {
 public:
  explicit UartDecoder(const Request& request) : lines_(request, serial::Decoder::Wire::radio) {}

  void feed(Pipe from, std::string_view packet, double now_s) override {
    if (from == Pipe::data) lines_.feed(packet, now_s);
  }
  void advance(double now_s) override { lines_.feed({}, now_s); }
  [[nodiscard]] const std::optional<SourceInfo>& info() const override { return lines_.info(); }
  [[nodiscard]] std::optional<std::string> trouble() const override { return lines_.trouble(); }

 private:
  void start(double /*now_s*/) override { lines_.restart(); }
  std::optional<Frame> next_frame() override { return lines_.pop(); }

  serial::Decoder lines_;
};

/// By the names that Polar's own logger gives them.
std::vector<Channel> polar_channels(const Request& request) {
  const std::vector<Channel> all{{"channel 0", 0}, {"channel 1", 1}, {"channel 2", 2}};
  return request.options.channel ? choose_channels(all, request) : all;
}

class PolarDecoder final : public Decoder {
 public:
  explicit PolarDecoder(const Request& request)
      : request_(request), channels_(polar_channels(request)), stream_(channels_) {}

  void feed(Pipe from, std::string_view packet, double now_s) override {
    if (!control_) return;
    if (from == Pipe::control) {
      control_->hear(packet, now_s);
    } else if (const auto data = polar::parse_data(packet)) {
      take(*data, now_s);
    } else {
      ++unread_packets_;
    }
    advance(now_s);
  }

  void advance(double now_s) override {
    if (!control_) return;
    control_->advance(now_s);
    if (!info_) try_to_settle(now_s);
    stream_.release(now_s);
    if (!info_) stream_.drop_frames();
  }

  std::optional<std::string> take_command() override {
    return control_ ? control_->take_command() : std::nullopt;
  }

  [[nodiscard]] const std::optional<SourceInfo>& info() const override { return info_; }

  [[nodiscard]] std::optional<std::string> trouble() const override {
    if (stream_.losses() + unread_packets_ == 0) return std::nullopt;
    return fmt::format("packets lost: {}, and unreadable: {}", stream_.losses(), unread_packets_);
  }

 private:
  static constexpr double kSamplesWithinS = 10;

  void start(double now_s) override {
    // A sensor that began without motion can't declare it later.
    control_.emplace(request_, info_ ? info_->others.motion : !request_.options.pulse_only, now_s);
    stream_.restart();
  }

  std::optional<Frame> next_frame() override { return stream_.pop(); }

  void take(const polar::Data& data, double now_s) {
    if (data.measurement == polar::Measurement::ppg) {
      stream_.push_pulse(data, now_s);
    } else if (const auto& motion = control_->motion()) {
      stream_.push_motion(data, motion->rate_hz, motion->factor);
    }
  }

  void try_to_settle(double now_s) {
    const auto settled_s = control_->settled_s();
    if (!settled_s) return;
    if (const auto rate_hz = stream_.rate_hz()) {
      info_ = {.format = "Polar PPG, less the ambient light",
               .rate_hz = *rate_hz,
               .channels = names_of(channels_),
               .polarity = request_.polarity(Polarity::down),
               .calendar_offset_s = {},
               .others = {.motion = control_->motion().has_value()},
               .longest_pause_s = control_->motion() ? polar::kLostPacketPauseS : 0};
    } else if (now_s > *settled_s + kSamplesWithinS) {
      request_.refuse(
          unread_packets_ > 0
              ? "sends its pulse in a form that is unknown: use a Verity Sense or an OH1"
              : "started, but sent no pulse: turn it off and on again");
    }
  }

  Request request_;
  std::vector<Channel> channels_;
  polar::Stream stream_;
  std::optional<polar::Control> control_;
  std::optional<SourceInfo> info_;
  std::size_t unread_packets_ = 0;
};

}  // namespace

void Decoder::connect(double now_s) {
  after_s_ = std::max(after_s_, now_s);
  start(now_s);
}

std::optional<Frame> Decoder::pop() {
  std::optional<Frame> frame = next_frame();
  while (frame && frame->time_s <= after_s_) frame = next_frame();
  if (frame) after_s_ = frame->time_s;
  return frame;
}

std::unique_ptr<Decoder> make_decoder(Protocol protocol, const Request& request) {
  if (protocol == Protocol::polar) return std::make_unique<PolarDecoder>(request);
  return std::make_unique<UartDecoder>(request);
}

}  // namespace samepulse::io::ble
