#include "service/crowd.hpp"

#include "core/session/second_pulse.hpp"
#include "platform/host_clock.hpp"
#include "service/notices.hpp"
#include "sim/simulator.hpp"

namespace samepulse::load {
namespace {

constexpr double kRateHz = 64;
constexpr double kMessagesPerS = 10;
constexpr std::uint64_t kKindsOfNoise = 8;
constexpr std::size_t kConnectedAtOnce = 10;
constexpr double kHandOversTakeS = 10;
/// Too long to pass for a dropout.
constexpr double kChangesHandsS = 4;
constexpr Sensor kSensor{.others = {.motion = true, .conductance = true, .temperature = true}};

io::Recording ring_on(int person, std::uint64_t noise, double duration_s) {
  sim::SensorSpec sensor = sim::ring();
  sensor.rate_hz = kRateHz;
  sensor.seed = noise;
  sensor.others = kSensor.others;
  return sim::record(sim::Person(person), sensor, duration_s);
}

/// How late a `doubt` is that came so long after the last sample before a hole. The service's idea
/// of the clock may bring the deadline a little forward.
double delay_of_doubt_in_hole(double since_sample_s) {
  const double past_s = since_sample_s - session::Deadlines{}.doubt_in_silence;
  return past_s > -session::SecondPulse::kMostUncertaintyS ? std::max(past_s, 0.0) : since_sample_s;
}

}  // namespace

const std::string& Crowd::Signal::message(std::size_t first, std::size_t end) {
  const auto [entry, is_new] = messages_.try_emplace({end, first});
  if (is_new)
    entry->second = service::notice::samples(frames().subspan(first, end - first), kSensor);
  messages_.erase(messages_.begin(), messages_.lower_bound({end, 0}));
  return entry->second;
}

Crowd::Crowd(std::size_t count, double duration_s)
    : stranger_(ring_on(kOwner + 1, 0, duration_s)), members_(count) {
  for (std::uint64_t noise = 0; noise < kKindsOfNoise; ++noise)
    owner_.emplace_back(ring_on(kOwner, noise, duration_s));
}

double Crowd::now_s() const {
  return platform::boot_time_s() - epoch_s_;
}

void Crowd::start(net::Loop& loop, net::Client& client,
                  const std::vector<std::string>& credentials) {
  epoch_s_ = platform::boot_time_s();
  loop.every(0.05, [this, &client, &credentials] {
    for (std::size_t i = 0; i < kConnectedAtOnce && !is_connected(); ++i, ++connected_)
      connect(client, members_[connected_], credentials[connected_]);
  });
  loop.every(0.002, [this] {
    const double due = now_s() * kMessagesPerS * static_cast<double>(members_.size());
    while (static_cast<double>(turns_) < due) send(turns_++ % members_.size());
  });
}

void Crowd::connect(net::Client& client, Member& member, const std::string& credential) {
  const auto begin = [this, &member](net::Peer& peer) {
    auto device = std::make_unique<service::DeviceClient>(
        peer, service::Hello{kSensor}, [this] { return now_s(); },
        service::DeviceClient::Events{
            [this, &member](const std::string& type, const service::Fields& message) {
              hear(member, type, message);
            },
            [this, &member](net::Close, std::string_view) {
              member.client = nullptr;
              ++tally_.dropped;
            }});
    member.client = device.get();
    member.service = &peer;
    member.sent = static_cast<std::size_t>(now_s() * kRateHz);
    return device;
  };
  client.open_socket("/api/socket", credential, {{}, begin},
                     [this](unsigned) { ++tally_.dropped; });
}

void Crowd::send(std::size_t index) {
  Member& member = members_[index];
  if (member.client == nullptr) return;
  const double since_s =
      now_s() - hand_over_s_ -
      kHandOversTakeS * static_cast<double>(index) / static_cast<double>(members_.size());
  Signal& signal = since_s > 0 ? stranger_ : owner_[index % owner_.size()];
  const std::span<const Frame> frames = signal.frames();
  const std::size_t first = member.sent;
  while (member.sent < frames.size() && frames[member.sent].time_s <= now_s()) ++member.sent;
  member.in_hole = since_s > 0 && since_s <= kChangesHandsS;
  if (member.in_hole || member.sent == first) return;
  member.client->ask_if_due();
  member.service->send(signal.message(first, member.sent));
}

void Crowd::hear(Member& member, const std::string& type, const service::Fields& message) {
  if (type == "refused") ++tally_.refused;
  if (!message.has("as_of")) return;
  const double delay_s = now_s() - message.number("as_of");
  const double match_delay_s = std::max(delay_s, camera_lag_s);
  if (type == "result") {
    tally_.match_delays_s.push_back(match_delay_s);
    if (message.text("decision") == "accept") ++tally_.accepted;
    return;
  }
  const std::string state = message.text("state");
  if (state == "doubt" && member.in_hole) {
    tally_.hole_delays_s.push_back(delay_of_doubt_in_hole(delay_s));
  } else {
    tally_.state_delays_s.push_back(member.guarded ? delay_s : match_delay_s);
  }
  const bool guarded = state != "locked";
  if (std::exchange(member.guarded, guarded) == guarded) return;
  guarded ? ++tally_.guarded : --tally_.guarded;
  tally_.most_guarded = std::max(tally_.most_guarded, tally_.guarded);
  if (!guarded && now_s() > hand_over_s_) ++tally_.locked;
}

}  // namespace samepulse::load
