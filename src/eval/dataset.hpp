#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "eval/parallel.hpp"
#include "eval/track.hpp"
#include "io/manifest.hpp"
#include "io/video/open_video.hpp"

namespace samepulse::eval {

/// Manifests in one folder share their people. The same name in two folders is two people.
struct Person {
  std::string name;
  std::string folder;

  bool operator==(const Person&) const = default;
};

struct Origin {
  /// Into the data set's people.
  std::size_t person = 0;
  /// Into the list of manifests. Strangers come from the same one, so that no sensor gives them
  /// away.
  std::size_t manifest = 0;
  std::string session;
  /// Both are empty unless the manifest has their columns.
  std::string device{};
  std::string condition{};
};

/// The recordings of one device, or of one condition.
struct Subset {
  /// "device" or "condition".
  std::string column;
  std::string value;

  bool operator==(const Subset&) const = default;
  [[nodiscard]] bool holds(const Origin& origin) const {
    return (column == "device" ? origin.device : origin.condition) == value;
  }
};

/// A recording of the same wearer at the same time, by another device.
struct Partner {
  /// Into the data set's recordings.
  std::size_t index = 0;
  /// Added to its times, this puts them on the first one's clock.
  double shift_s = 0;
};

struct GuardRecording : Origin {
  Track track;
  std::optional<Partner> partner{};
  /// On the track's clock.
  std::optional<io::TakeOff> take_off{};
};

struct MatchRecording : Origin {
  Track token;
  Track wearable;
  /// Added to the wearable's times, this puts them on the token's clock.
  double shift_s = 0;
  bool token_is_video = false;
  bool has_offset = false;
  /// Reads a part of the token's video, as a camera that is opened for it would. May be empty.
  std::function<Track(double from_s, double to_s)> read_afresh{};

  /// What both cover, on the token's clock. A camera's warm-up counts as covered.
  [[nodiscard]] double start_s() const {
    return std::max(token_is_video ? 0 : token.start_s(), wearable.start_s() + shift_s);
  }
  [[nodiscard]] double end_s() const { return std::min(token.end_s(), wearable.end_s() + shift_s); }
  [[nodiscard]] double duration_s() const { return std::max(0.0, end_s() - start_s()); }
  /// A time every `hop_s`, wherever `length_s` of both is left.
  [[nodiscard]] std::vector<double> starts_s(double hop_s, double length_s) const;
};

template <typename Recording>
struct Dataset {
  std::vector<std::string> manifests;
  std::vector<Person> people;
  std::vector<Recording> recordings;

  [[nodiscard]] const std::string& name_of(const Origin& origin) const {
    return people[origin.person].name;
  }
  /// A person's name, with their folder's where the data set has several.
  [[nodiscard]] std::string label(std::size_t person) const {
    const bool one_folder = std::ranges::all_of(
        people, [this](const Person& other) { return other.folder == people.front().folder; });
    if (one_folder) return people[person].name;
    return std::filesystem::path(people[person].folder).filename().string() + "/" +
           people[person].name;
  }
  /// Each device and each condition that a manifest names.
  [[nodiscard]] std::vector<Subset> subsets() const {
    std::vector<Subset> all;
    for (const Origin& origin : recordings) {
      for (const Subset& subset :
           {Subset{"device", origin.device}, Subset{"condition", origin.condition}}) {
        if (!subset.value.empty() && std::ranges::count(all, subset) == 0) all.push_back(subset);
      }
    }
    return all;
  }
};

using GuardSet = Dataset<GuardRecording>;
using MatchSet = Dataset<MatchRecording>;

/// These read every file that the manifests list, on all cores. They throw `io::InputError`.
/// `defaults` holds for files whose row doesn't say otherwise.
GuardSet load_guard_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress);
MatchSet load_match_set(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                        const video::VideoOptions& video, const Progress& progress);
/// From match manifests: each token and wearable, as each other's partner.
GuardSet load_pairs(const std::vector<std::string>& manifests, const io::ReadOptions& defaults,
                    const video::VideoOptions& video, const Progress& progress);
/// From tables of take-offs. A clip's session is its file's name.
GuardSet load_take_offs(const std::vector<std::string>& tables, const io::ReadOptions& defaults,
                        const Progress& progress);

inline const Track& worn(const GuardRecording& recording) {
  return recording.track;
}
inline const Track& worn(const MatchRecording& recording) {
  return recording.wearable;
}

/// A 24-bit digest of a track's samples, which a float holds exactly. Models keep those of their
/// training data under `kFingerprints`, so that a measurement on it can say so.
float fingerprint(const Track& track);
inline constexpr auto kFingerprints = "training.fingerprints";

}  // namespace samepulse::eval
