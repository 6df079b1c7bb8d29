#include "service/wearable_link.hpp"

#include <algorithm>

#include "io/input_error.hpp"
#include "service/hub.hpp"
#include "service/notices.hpp"
#include "service/secrets.hpp"

namespace samepulse::service {

void WearableLink::greet(const Hello& hello) {
  Hello allowed = hello;
  allowed.sensor.longest_pause_s =
      std::min(hello.sensor.longest_pause_s, hub().surroundings().longest_pause_s);
  wearable_ =
      std::make_shared<Wearable>(allowed, *hub().registry().find(caller().id)->authenticator);
  hub().put_on(caller().id, wearable_);
  send(notice::state({}, std::nullopt));
  forwards_packets_ = hello.packets.has_value();
  if (!forwards_packets_) return;
  decoder_ = io::ble::make_decoder(*hello.packets, {"This sensor", {}});
  decoder_->connect(hub().now_s());
}

void WearableLink::take(std::span<const Frame> frames) {
  if (auto complaint = wearable_->take(frames, hub().now_s())) send(*std::move(complaint));
}

/// With an empty packet, it only lets the time pass.
void WearableLink::decode(io::ble::Pipe from, std::string_view packet) {
  if (!decoder_) return;
  const bool was_known = decoder_->info().has_value();
  try {
    packet.empty() ? decoder_->advance(hub().now_s()) : decoder_->feed(from, packet, hub().now_s());
  } catch (const io::InputError& refusal) {
    decoder_.reset();
    wearable_->authenticator().lose_sensor(hub().now_s(), session::Reason::no_signal);
    return send(notice::texts({{"type", "unusable"}, {"message", refusal.what()}}));
  }
  if (const auto command = decoder_->take_command())
    send(notice::texts({{"type", "write"}, {"bytes", to_base64(*command)}}));
  if (decoder_->info() && !was_known) wearable_->declare(decoder_->info()->sensor());
  std::vector<Frame> frames;
  while (auto frame = decoder_->pop()) {
    // The gate tells the authenticator how late they are.
    frame->delay_s = 0;
    frames.push_back(*frame);
  }
  if (!frames.empty()) take(frames);
}

bool WearableLink::hear_text(std::string_view message) {
  if (forwards_packets_) return false;
  const Sensor sensor = wearable_->sensor();
  const auto lists = read_plain_samples(message, row_size(sensor));
  if (lists) take(read_samples(*lists, sensor));
  return lists.has_value();
}

bool WearableLink::hear(const std::string& type, const Fields& message) {
  session::Authenticator& authenticator = wearable_->authenticator();
  if (type == "samples" && !forwards_packets_) {
    take(read_samples(message, wearable_->sensor()));
  } else if (type == "packet" && forwards_packets_) {
    using enum io::ble::Pipe;
    decode(message.choice<io::ble::Pipe>("from", {{"data", data}, {"control", control}}),
           message.bytes("bytes"));
  } else if (type == "link") {
    authenticator.report_link(hub().now_s(), read_link(message));
  } else if (type == "unlock") {
    if (authenticator.limits().disabled() && !wearable_->in_match())
      throw Refusal(Refusal::forbidden, "too many failed matches: pair this wearable again");
    authenticator.ask(hub().now_s());
  } else if (type == "off") {
    authenticator.lose_sensor(hub().now_s(), session::Reason::contact_lost);
  } else {
    return false;
  }
  return true;
}

void WearableLink::pass_time(double now_s) {
  try {
    decode(io::ble::Pipe::data, {});
  } catch (const Refusal& refusal) {
    return drop(net::Close::broken_rule, refusal.what());
  }
  const bool asks = wearable_->authenticator().asks_since().has_value();
  if (std::exchange(asks_, asks) != asks) hub().announce(caller().id);
  const bool prompt = wearable_->must_be_prompt(now_s);
  if (std::exchange(prompt_, prompt) != prompt) send(notice::pace(prompt));
}

void WearableLink::part() {
  wearable_->authenticator().disconnect(hub().now_s(), session::Reason::disconnected);
  hub().take_off(caller().id);
  wearable_.reset();
}

}  // namespace samepulse::service
