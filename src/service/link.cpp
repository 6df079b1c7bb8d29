#include "service/link.hpp"

#include "service/hub.hpp"
#include "service/notices.hpp"
#include "service/secrets.hpp"

namespace samepulse::service {
namespace {

constexpr double kHelloWithinS = 10;
constexpr double kPongWithinS = 15;
/// The first pings come quickly, so that a match can start soon after connecting.
constexpr int kQuickPings = 12;
constexpr double kQuickPingS = 0.2;
constexpr double kSlowPingS = 3;

}  // namespace

Link::Link(Hub& hub, net::Peer& peer, Caller caller)
    : hub_(hub),
      peer_(peer),
      caller_(std::move(caller)),
      answer_by_s_(hub.now_s() + kHelloWithinS) {
  hub_.attach(*this);
}

Link::~Link() {
  hub_.detach(*this);
}

void Link::receive(std::string_view message) {
  if (ended_ || (greeted_ && hear_text(message))) return;
  const Fields fields(message);
  const std::string type = fields.text("type");
  if (!greeted_) {
    if (type != "hello") throw Refusal(Refusal::malformed, "the first message must be hello");
    const int protocol = caller_.role == Role::phone ? kPhoneProtocol : kProtocol;
    const Hello hello = read_hello(fields, protocol);
    const Device* device = hub_.registry().find(caller_.id);
    send(notice::welcome(device != nullptr ? &device->pairing : nullptr, protocol));
    greet(hello);
    greeted_ = true;
    answer_by_s_ = hub_.now_s() + kPongWithinS;
    hub_.announce(caller_.id);
    return ping_if_due(hub_.now_s());
  }
  if (type == "pong") return hear_pong(read_pong(fields));
  try {
    if (!hear(type, fields)) Fields::refuse("type", "one that this role may send");
  } catch (const Refusal& refusal) {
    if (refusal.status() == Refusal::malformed) throw;
    send(notice::error(refusal.status(), refusal.what()));
  } catch (const StorageError& error) {
    hub_.surroundings().log(error.what());
    send(notice::error(500, "the service failed: see its log"));
  }
}

void Link::hear_pong(const Pong& pong) {
  const auto ping = std::ranges::find(pings_, pong.id, &Ping::id);
  if (ping == pings_.end()) return;
  const double now_s = hub_.now_s();
  if (DeviceClock* device_clock = clock())
    device_clock->round_trip(ping->sent_s, pong.time_s, now_s);
  pings_.erase(pings_.begin(), ping + 1);
  answer_by_s_ = now_s + kPongWithinS;
}

void Link::tick(double now_s) {
  if (ended_) return;
  if (now_s > answer_by_s_) return drop(net::Close::broken_rule, greeted_ ? "no pong" : "no hello");
  if (caller_.role == Role::owner && hub_.surroundings().unix_s() > caller_.valid_until_s)
    return drop(net::Close::bad_credential, "the login has expired");
  if (!greeted_) return;
  ping_if_due(now_s);
  pass_time(now_s);
}

void Link::ping_if_due(double now_s) {
  if (now_s < ping_at_s_) return;
  // Its id can't be guessed, so its answer can't be sent ahead.
  pings_.push_back({random_number(), hub_.now_s()});
  send(notice::ping(pings_.back().id));
  const DeviceClock* device_clock = clock();
  const bool quick =
      device_clock != nullptr && (pings_sent_ < kQuickPings || device_clock->wants_round_trips());
  pings_sent_ = std::min(pings_sent_ + 1, kQuickPings);
  ping_at_s_ = now_s + (quick ? kQuickPingS : kSlowPingS);
}

void Link::drop(net::Close code, std::string_view why) {
  peer_.close(code, why);
  end();
}

void Link::closed(net::Close /*code*/, std::string_view /*why*/) {
  end();
}

void Link::end() {
  if (std::exchange(ended_, true) || !greeted_) return;
  part();
  hub_.announce(caller_.id);
}

}  // namespace samepulse::service
