#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/source.hpp"

namespace samepulse::io {

/// The words for `ReadOptions`, which flags and manifests share.
inline std::vector<std::pair<std::string, Polarity>> polarity_words() {
  return {{"auto", Polarity::automatic}, {"up", Polarity::up}, {"down", Polarity::down}};
}

inline std::vector<std::pair<std::string, TimeUnit>> time_unit_words() {
  return {{"s", TimeUnit::seconds},
          {"ms", TimeUnit::milliseconds},
          {"us", TimeUnit::microseconds},
          {"µs", TimeUnit::microseconds},
          {"ns", TimeUnit::nanoseconds}};
}

/// A pulse wave needs this many samples a second. Slower series are heart rates and the like.
inline constexpr double kMinRateHz = 8;
inline constexpr double kMaxRateHz = 20'000;

/// The most columns or signals that a file may have.
inline constexpr std::size_t kMaxColumns = 640;

/// What a reader was asked to open. It words the refusals, so that each names the file.
struct Request {
  std::string name;
  ReadOptions options;

  /// Both throw `InputError`.
  [[noreturn]] void refuse(std::string_view cause) const;
  [[noreturn]] void refuse(std::size_t line, std::string_view cause) const;

  /// A setting as this user writes it: "--token-rate", or a manifest's "'time_unit' column".
  [[nodiscard]] std::string setting(std::string_view which) const;

  /// The user's rate, or else the file's. Refuses when there is none, or none fit for a pulse wave.
  [[nodiscard]] double rate_hz(std::optional<double> in_file) const;

  /// The user's polarity, or else the format's.
  [[nodiscard]] Polarity polarity(Polarity of_format = Polarity::automatic) const {
    return options.polarity == Polarity::automatic ? of_format : options.polarity;
  }
};

}  // namespace samepulse::io
