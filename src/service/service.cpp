#include "service/service.hpp"

namespace samepulse::service {
namespace {

constexpr auto kOrigin = "origin";

}  // namespace

Service::Service(const std::filesystem::path& database, Surroundings surroundings)
    : surroundings_(std::move(surroundings)), store_(database) {
  store_.set(kOrigin, surroundings_.url.origin());
}

Service::~Service() {
  stop();
  demo_.reset();
  hub_.save_all();
}

void Service::tick() {
  if (demo_) demo_->tick();
  hub_.tick();
  vouching_.tick();
  second_pulses_.tick();
}

std::string Service::new_login_link() {
  return service::new_login_link(store_, surroundings_.url.origin(), surroundings_.unix_s());
}

std::string Service::new_login_link(const std::filesystem::path& database, double unix_s) {
  Store store(database);
  return service::new_login_link(store, store.setting(kOrigin), unix_s);
}

bool Service::has_wearable(const std::string& name) {
  const Device* device = hub_.registry().find(name);
  return device != nullptr && device->pairing.role == Role::wearable;
}

}  // namespace samepulse::service
