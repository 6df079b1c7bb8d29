#include "service/demo.hpp"

#include "service/secrets.hpp"
#include "service/wearable_link.hpp"
#include "sim/simulator.hpp"

namespace samepulse::service {
namespace {

constexpr std::uint64_t kOwnerSeed = 1;
constexpr std::uint64_t kStrangerSeed = 2;
/// Too long to pass for a dropout.
constexpr double kHandOverS = 4;
/// After a suspend, the samples that were missed are skipped, a stretch at a time.
constexpr double kLongestStretchS = 600;
constexpr std::array kWearerNames{"owner", "stranger", "nobody"};

}  // namespace

Demo::Demo(Hub& hub) : hub_(hub), epoch_s_(hub.now_s()) {
  add(sim::ring(), owner);
  add(sim::earphone(), owner);
  add(sim::band(), stranger);
}

void Demo::add(const sim::SensorSpec& sensor, Wearer wearer) {
  const std::string name = "Simulated " + sensor.name;
  if (const Device* old = hub_.registry().find(name)) hub_.registry().remove(old->pairing.id);
  const std::string credential_digest = digest(random_secret());
  const Id id =
      hub_.registry().add({0, Role::wearable, name, credential_digest, true}, "").pairing.id;
  const sim::Person first(kOwnerSeed);
  gadgets_.push_back({{Role::wearable, id, credential_digest},
                      {sim::open_sensor(first, sensor, HUGE_VAL),
                       sim::open_sensor(sim::Person(kStrangerSeed), sensor, HUGE_VAL),
                       sim::open_sensor(first, sensor, HUGE_VAL, sim::HandOver{})},
                      wearer});
  hub_.name_wearer(id, kWearerNames[wearer]);
}

void Demo::connect(Gadget& gadget) {
  gadget.pipe.reset();
  gadget.pipe = std::make_unique<Pipe>(
      [&](net::Peer& peer) { return std::make_unique<WearableLink>(hub_, peer, gadget.caller); },
      [&](net::Peer& peer) {
        auto client = std::make_unique<DeviceClient>(
            peer, Hello{gadget.sensors[owner]->info().sensor()}, [this] { return elapsed_s(); },
            DeviceClient::Events{});
        gadget.client = client.get();
        return client;
      },
      [] { return 0.0; });
}

void Demo::tick() {
  gadgets_.remove_if(
      [this](const Gadget& gadget) { return hub_.registry().find(gadget.caller.id) == nullptr; });
  for (Gadget& gadget : gadgets_) {
    if (!gadget.pipe || !gadget.pipe->is_open()) connect(gadget);
    play(gadget, std::min(elapsed_s(), gadget.sampled_s + kLongestStretchS));
    gadget.pipe->deliver(hub_.now_s());
  }
}

void Demo::play(Gadget& gadget, double until_s) {
  const double from_s = std::max(gadget.back_on_s, elapsed_s() - DeviceClock::kTimelyS);
  std::vector<Frame> frames;
  while (gadget.sampled_s < until_s) {
    for (std::size_t wearer = 0; wearer < kWearers; ++wearer) {
      const Frame frame = *gadget.sensors[wearer]->next();
      gadget.sampled_s = frame.time_s;
      if (wearer == gadget.wearer && frame.time_s >= from_s) frames.push_back(frame);
    }
  }
  gadget.client->send(frames);
}

void Demo::hand_over(const Fields& request) {
  const Id id = request.integer("wearable");
  const auto gadget =
      std::ranges::find(gadgets_, id, [](const Gadget& each) { return each.caller.id; });
  if (gadget == gadgets_.end()) throw Refusal(Refusal::not_found, "no such simulated wearable");
  const auto wearer = request.choice<Wearer>("wearer", {{kWearerNames[owner], owner},
                                                        {kWearerNames[stranger], stranger},
                                                        {kWearerNames[nobody], nobody}});
  if (std::exchange(gadget->wearer, wearer) != wearer) gadget->back_on_s = elapsed_s() + kHandOverS;
  hub_.name_wearer(id, kWearerNames[wearer]);
}

SimulatedCamera Demo::camera() const {
  return {sim::Person(kOwnerSeed), epoch_s_};
}

}  // namespace samepulse::service
