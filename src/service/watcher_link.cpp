#include "service/watcher_link.hpp"

#include "service/hub.hpp"

namespace samepulse::service {
namespace {

constexpr std::size_t kMostWatched = 32;

}  // namespace

void WatcherLink::greet(const Hello& /*hello*/) {
  send(hub().devices_for(caller().role));
  if (caller().role == Role::owner) hub().brief(*this);
}

bool WatcherLink::hear(const std::string& type, const Fields& message) {
  if (type != "watch" || caller().role != Role::owner) return false;
  std::vector<Id> ids = message.integers("ids");
  if (ids.size() > kMostWatched) Fields::refuse("ids", "at most " + std::to_string(kMostWatched));
  watched_ = std::move(ids);
  return true;
}

}  // namespace samepulse::service
