#pragma once

#include <optional>

#include "io/serial/layout.hpp"
#include "io/serial/link_clock.hpp"

namespace samepulse::io::serial {

/// Drops lines that were garbled into other numbers, as by a lost digit or a lost line end. It
/// looks one line ahead: such a line disagrees with both of its neighbours, and they agree.
class Sieve {
 public:
  explicit Sieve(Layout layout) : layout_(std::move(layout)) {}

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] std::size_t dropped() const { return dropped_; }

  /// Gives the line before this one, if that was sound. A line with no time of its own is part of
  /// the one before. A flag of 0 is given at once.
  std::optional<Sample> push(const HeardLine& line);

 private:
  struct Row {
    Sample sample;
    double stamp = 0;
    bool is_passed = false;
  };

  std::optional<Sample> pass_if_off();
  Sample pass(Row& row);
  /// Adds the line's channels. False if it has a pulse that the frame has already.
  bool fill(Frame& frame, const HeardLine& line) const;
  [[nodiscard]] double ticks_between(const Row& from, const Row& to) const;
  [[nodiscard]] bool is_wild(const Row& row, const Row& next) const;
  void note_steps(const Row& row);

  Layout layout_;
  std::optional<Row> passed_;
  std::optional<Row> held_;
  /// For each channel, the largest recent step from sample to sample.
  std::array<double, kMaxChannels> steps_{};
  std::size_t dropped_ = 0;
};

}  // namespace samepulse::io::serial
