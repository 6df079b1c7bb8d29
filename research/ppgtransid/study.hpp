#pragma once

#include "eval/dataset.hpp"
#include "ppgtransid/degraded_video.hpp"
#include "reproduce/data_sets.hpp"

namespace samepulse::ppgtransid {

struct Sizes;

/// The recordings of one data set that share a kind of token, a wearable and a condition. A face
/// video is in several: one for each camera method and degradation. Strangers come from the owner's
/// pairing, so that no sensor gives them away.
struct Pairing {
  std::string data;
  std::string token;
  std::string device;
  std::string condition;
  /// What read the face, if the token is one.
  std::optional<video::CameraMethod> camera{};
  std::optional<Degradation> degradation{};
  /// The best reading of its recordings. Only these are trained on and pooled.
  bool main = true;
  /// Of its data set.
  std::string digest{};
  /// Its list of people is the whole study's.
  eval::MatchSet set{};

  [[nodiscard]] std::string label() const { return token + " + " + device + ", " + condition; }
};

/// Chooses among pairings.
using Pick = std::function<bool(const Pairing&)>;

inline bool is_main(const Pairing& pairing) {
  return pairing.main;
}
/// The main pairings whose device or condition has this value.
Pick main_with(std::string Pairing::* field, const std::string& value);

struct Study {
  std::vector<Pairing> pairings;
  std::size_t people = 0;
  /// What is missing, so that rows are left out.
  std::vector<std::string> notes;
  /// Of all that the pairings were made from.
  std::string digest;

  /// The distinct values of a field, in order of appearance.
  [[nodiscard]] std::vector<std::string> values_of(std::string Pairing::* field,
                                                   const Pick& pick = is_main) const;
  /// "CogWear rest, UBFC-rPPG"
  [[nodiscard]] std::string data_of(const Pick& pick) const;
};

/// Adds the person if they are new.
std::size_t index_in(std::vector<eval::Person>& people, const eval::Person& person);

/// What the rerun looks for under `--data`.
std::vector<reproduce::PublicSet> public_sets();

/// Reads every recording and video. Throws `io::InputError`.
Study load_study(const reproduce::Run& run, const reproduce::DataSets& data, const Sizes& sizes);

}  // namespace samepulse::ppgtransid
