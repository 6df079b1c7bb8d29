#include "service/history.hpp"

#include <fmt/core.h>

namespace samepulse::service {

History::History(Store& store, const Surroundings& surroundings)
    : store_(store), surroundings_(surroundings) {
  for (const std::string& device : store.left_unlocked())
    add(device, name(session::State::locked), "the service was killed, or crashed");
}

const HistoryEntry& History::add(const std::string& device, std::string_view event,
                                 std::string_view reason, std::optional<double> score) {
  surroundings_.log(
      fmt::format("\"{}\": {}{}{}", device, event, reason.empty() ? "" : ": ", reason));
  if (std::ssize(unsaved_) == 2 * Store::kKeptHistory)
    unsaved_.erase(unsaved_.begin(), unsaved_.begin() + Store::kKeptHistory);
  return unsaved_.emplace_back(
      HistoryEntry{surroundings_.unix_s(), device, std::string(event), std::string(reason), score});
}

void History::save() {
  store_.add_history(unsaved_);
  unsaved_.clear();
}

std::vector<HistoryEntry> History::latest(std::size_t most) {
  std::vector<HistoryEntry> entries = store_.history(static_cast<std::int64_t>(most));
  entries.insert(entries.begin(), unsaved_.rbegin(), unsaved_.rend());
  entries.resize(std::min(entries.size(), most));
  return entries;
}

}  // namespace samepulse::service
