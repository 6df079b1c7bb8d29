#include "service/history.hpp"

#include <fmt/chrono.h>

#include "io/csv_cell.hpp"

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

std::vector<HistoryEntry> History::latest(std::size_t most, Id before) {
  // The unsaved will be given the next ids.
  const std::vector<HistoryEntry> last_saved = store_.history(1);
  Id id = last_saved.empty() ? 0 : last_saved.front().id;
  for (HistoryEntry& entry : unsaved_) entry.id = ++id;

  std::vector<HistoryEntry> entries = store_.history(static_cast<std::int64_t>(most), before);
  const auto end = std::ranges::lower_bound(unsaved_, before, {}, &HistoryEntry::id);
  entries.insert(entries.begin(), std::reverse_iterator(end), unsaved_.rend());
  entries.resize(std::min(entries.size(), most));
  return entries;
}

std::string History::as_csv() {
  // Without the byte order mark, Excel doesn't take it for UTF-8.
  std::string table = "\xEF\xBB\xBFtime,device,event,reason,score\r\n";
  std::vector<HistoryEntry> entries = latest(Store::kKeptHistory);
  std::ranges::reverse(entries);
  for (const HistoryEntry& entry : entries) {
    table += fmt::format("{:%FT%TZ},{},{},{},{}\r\n",
                         fmt::gmtime(static_cast<std::time_t>(entry.time_s)),
                         io::text_cell(entry.device), entry.event, io::text_cell(entry.reason),
                         entry.score ? fmt::format("{:.2f}", *entry.score) : "");
  }
  return table;
}

}  // namespace samepulse::service
