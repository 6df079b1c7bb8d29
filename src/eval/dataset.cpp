#include "eval/dataset.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstdint>

#include "eval/catalogue.hpp"
#include "io/input_error.hpp"
#include "io/out_of_memory.hpp"

namespace samepulse::eval {
namespace {

/// Looks a name up in memory, and else reads the file of that name.
auto held_or(const auto& held, auto read) {
  return [&held, read](const std::string& name) {
    const auto found = held.find(name);
    return found != held.end() ? found->second : read(name);
  };
}

Input input_of(const io::Entry& entry, const Catalogue& memory) {
  return held_or(memory.recordings, file_input)(entry.path);
}

Track load(const io::Entry& entry, const io::ReadOptions& defaults,
           const video::VideoOptions& video, const Catalogue& memory = {}) {
  io::ReadOptions options = entry.options;
  if (!options.rate_hz) options.rate_hz = defaults.rate_hz;
  if (!options.channel) options.channel = defaults.channel;
  if (!options.time_unit) options.time_unit = defaults.time_unit;
  if (options.polarity == Polarity::automatic) options.polarity = defaults.polarity;
  options.pulse_only = defaults.pulse_only;
  return io::naming_memory(entry.path,
                           [&] { return Track(*input_of(entry, memory).open(options, video)); });
}

Track read_afresh(const Input& input, const io::ReadOptions& options, video::VideoOptions video,
                  double from_s, double to_s) {
  video.start_s = from_s;
  video.warm_up_s = 0;
  video.end_s = to_s;
  video.note = {};
  return Track(*input.open(options, video));
}

/// Fills in who each recording is from, and returns the manifests' rows in the same order.
template <typename Recording, typename Read>
auto list_rows(Dataset<Recording>& set, const std::vector<std::string>& manifests, Read read) {
  set.manifests = manifests;
  decltype(read("")) rows;
  for (std::size_t manifest = 0; manifest < manifests.size(); ++manifest) {
    for (const auto& row : read(manifests[manifest])) {
      const Person person{
          row.person,
          std::filesystem::weakly_canonical(manifests[manifest]).parent_path().string()};
      const auto index =
          static_cast<std::size_t>(std::ranges::find(set.people, person) - set.people.begin());
      if (index == set.people.size()) set.people.push_back(person);
      static_cast<Origin&>(set.recordings.emplace_back()) = {index, manifest, row.session,
                                                             row.device, row.condition};
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace

std::vector<double> MatchRecording::starts_s(double hop_s, double length_s) const {
  std::vector<double> starts;
  // The bound keeps a clock that jumps by years from making as many trials.
  for (std::size_t i = 0;
       i < wearable.size() && static_cast<double>(i) * hop_s + length_s <= duration_s(); ++i) {
    starts.push_back(start_s() + static_cast<double>(i) * hop_s);
  }
  return starts;
}

GuardSet load_guard_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress,
                        const Catalogue& memory) {
  GuardSet set;
  const auto rows =
      list_rows(set, manifests, held_or(memory.guard_manifests, io::read_guard_manifest));
  const auto read = [&](std::size_t i) {
    set.recordings[i].track = load(rows[i].file, defaults, video, memory);
  };
  parallel_for(rows.size(), read, progress, "Reading");
  return set;
}

MatchSet load_match_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress,
                        const Catalogue& memory) {
  MatchSet set;
  const auto rows =
      list_rows(set, manifests, held_or(memory.match_manifests, io::read_match_manifest));
  io::ReadOptions token_defaults;
  token_defaults.pulse_only = defaults.pulse_only;
  const auto read = [&](std::size_t i) {
    MatchRecording& recording = set.recordings[i];
    recording.token = load(rows[i].token, token_defaults, video, memory);
    recording.wearable = load(rows[i].wearable, defaults, video, memory);
    recording.shift_s =
        clock_shift_s(recording.token.info(), recording.wearable.info()) + rows[i].offset_s;
    const Input token = input_of(rows[i].token, memory);
    recording.token_is_video = token.is_video;
    if (token.is_video)
      recording.read_afresh = std::bind_front(read_afresh, token, rows[i].token.options, video);
    recording.has_offset = rows[i].offset_s != 0;
  };
  parallel_for(rows.size(), read, progress, "Reading");
  return set;
}

GuardSet load_pairs(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                    const video::VideoOptions& video, const Progress& progress,
                    const Catalogue& memory) {
  MatchSet pairs = load_match_set(manifests, defaults, video, progress, memory);
  GuardSet set{pairs.manifests, pairs.people, {}};
  for (MatchRecording& pair : pairs.recordings) {
    const std::size_t first = set.recordings.size();
    const Origin& origin = pair;
    set.recordings.push_back({origin, std::move(pair.token), Partner{first + 1, pair.shift_s}});
    set.recordings.back().session += " token";
    set.recordings.push_back({origin, std::move(pair.wearable), Partner{first, -pair.shift_s}});
    set.recordings.back().session += " wearable";
  }
  return set;
}

GuardSet load_guard_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress) {
  return load_guard_set(manifests, defaults, video, progress, {});
}

MatchSet load_match_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress) {
  return load_match_set(manifests, defaults, video, progress, {});
}

GuardSet load_pairs(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                    const video::VideoOptions& video, const Progress& progress) {
  return load_pairs(manifests, defaults, video, progress, {});
}

GuardSet load_take_offs(const std::vector<std::string>& tables, const io::ReadOptions& defaults,
                        const Progress& progress) {
  GuardSet set;
  const auto rows = list_rows(set, tables, io::read_take_offs);
  const auto read = [&](std::size_t i) {
    const Track& track = set.recordings[i].track = load(rows[i].file, defaults, {});
    io::TakeOff times = rows[i].times;
    if (times.off_s >= track.duration_s()) {
      throw io::InputError(fmt::format("{}: its 'off_s', {}, is past its end at {:.1f} s",
                                       rows[i].file.path.string(), times.off_s,
                                       track.duration_s()));
    }
    times.off_s += track.start_s();
    if (times.at_rest_s) *times.at_rest_s += track.start_s();
    if (times.back_on_s) *times.back_on_s += track.start_s();
    set.recordings[i].take_off = times;
  };
  parallel_for(rows.size(), read, progress, "Reading");
  return set;
}

float fingerprint(const Track& track) {
  // FNV-1a, a sample at a time.
  std::uint64_t digest = 0xcbf29ce484222325;
  for (std::size_t i = 0; i < track.size(); i += 16) {
    digest = (digest ^ std::bit_cast<std::uint32_t>(static_cast<float>(track.frame(i).pulse[0]))) *
             0x100000001b3;
  }
  return static_cast<float>(digest >> 40);
}

}  // namespace samepulse::eval
