#include "service/phone.hpp"

#include "service/notices.hpp"

namespace samepulse::load {

namespace notice = service::notice;

class Phone::Ear final : public net::Conversation {
 public:
  explicit Ear(Phone& phone) : phone_(phone) {}

  void receive(std::string_view message) override { phone_.hear(service::Fields(message)); }
  void closed(net::Close /*code*/, std::string_view /*why*/) override { phone_.service_ = nullptr; }

 private:
  Phone& phone_;
};

void Phone::connect(net::Client& client, const std::string& credential) {
  const auto begin = [this](net::Peer& peer) {
    service_ = &peer;
    peer.send(notice::hello({.protocol = service::kPhoneProtocol}));
    return std::make_unique<Ear>(*this);
  };
  client.open_socket("/api/socket", credential, {{4'000'000, 1e9, 4'000'000, 1e6}, begin},
                     [](unsigned) {});
}

void Phone::start(net::Loop& loop) {
  loop.every(0.01, [this] {
    if (service_ == nullptr || finished_ || crowd_.now_s() < 2) return;
    if (!std::exchange(busy_, true))
      service_->send(notice::texts({{"type", "look"}, {"pin", kPin}}));
    if (!camera_) return;
    const std::vector<Frame> pulse = camera_->capture(crowd_.now_s());
    if (!pulse.empty()) service_->send(notice::samples(pulse, service::kFaceSensor));
  });
}

void Phone::hear(const service::Fields& message) {
  const std::string type = message.text("type");
  if (type == "ping") service_->send(notice::pong({message.integer("id"), crowd_.now_s()}));
  if (type == "looking") {
    camera_.emplace(sim::Person(kOwner), 0);
    service_->send(notice::texts({{"type", "face"}}));
  }
  if (type == "progress" && message.has("as_of"))
    crowd_.camera_lag_s = crowd_.now_s() - message.number("as_of");
  if (type == "error") finished_ = crowd_.is_connected();
  if (type == "done" || type == "error") {
    camera_.reset();
    busy_ = false;
  }
}

}  // namespace samepulse::load
