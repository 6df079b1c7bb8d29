#include "service/service.hpp"

#include "service/api.hpp"
#include "service/second_pulses.hpp"

namespace samepulse::service {
namespace {

constexpr auto kOrigin = "origin";

}  // namespace

struct Service::Parts {
  Parts(const std::filesystem::path& database, Surroundings given)
      : surroundings(std::move(given)),
        store(database),
        hub(store, surroundings),
        vouching(hub),
        second_pulses(hub),
        demo(surroundings.demo ? std::make_unique<Demo>(hub) : nullptr),
        api(hub, vouching, demo.get()) {}

  Surroundings surroundings;
  Store store;
  Hub hub;
  Vouching vouching;
  SecondPulses second_pulses;
  std::unique_ptr<Demo> demo;
  Api api;
};

Service::Service(const std::filesystem::path& database, Surroundings surroundings)
    : parts_(std::make_unique<Parts>(database, std::move(surroundings))) {
  parts_->store.set(kOrigin, parts_->surroundings.url.origin());
}

Service::~Service() {
  stop();
  parts_->demo.reset();
  parts_->hub.save_all();
}

void Service::stop() {
  parts_->hub.lock_all(session::Reason::stopped);
}

net::Handler& Service::handler() {
  return parts_->api;
}

void Service::tick() {
  if (parts_->demo) parts_->demo->tick();
  parts_->hub.tick();
  parts_->vouching.tick();
  parts_->second_pulses.tick();
}

std::string Service::new_login_link() {
  const Surroundings& surroundings = parts_->surroundings;
  return service::new_login_link(parts_->store, surroundings.url.origin(), surroundings.unix_s());
}

std::string Service::new_login_link(const std::filesystem::path& database, double unix_s) {
  Store store(database);
  return service::new_login_link(store, store.setting(kOrigin), unix_s);
}

bool Service::has_wearable(const std::string& name) const {
  const Device* device = parts_->hub.registry().find(name);
  return device != nullptr && device->pairing.role == Role::wearable;
}

void Service::desktop_unlocked(const std::string& wearable, double within_s) {
  parts_->hub.unlock_desktop(wearable, within_s);
}

void Service::desktop_locked(session::Reason reason) {
  parts_->hub.lock_desktop(reason);
}

}  // namespace samepulse::service
