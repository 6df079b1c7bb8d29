#pragma once

#include <array>
#include <optional>
#include <vector>

#include "jobs/moment.hpp"

namespace samepulse::cli {

using jobs::Moment;

/// Moments gathered into the columns of a plot. They widen as time goes on, so that its size is
/// bounded.
class Timeline {
 public:
  struct Spread {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double sum = 0;
    double count = 0;

    void add(double value);
    void add(const Spread& other);
  };

  /// The bands, in the order of `Column::seconds`.
  enum Band : std::size_t { state, second_state, light, motion, contact, bands };

  struct Lock {
    double time_s;
    session::Reason reason;
  };

  struct Column {
    /// For each band, the time spent at each value of its `State` or `Wear`.
    std::array<std::array<double, 4>, bands> seconds{};
    Spread quality;
    Spread score;
    Spread suspicion;
    Spread second_score;
    /// The last.
    std::optional<Lock> lock;

    void add(const Column& later);
  };

  /// Times never fall.
  void add(const Moment& moment);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] double column_s() const { return column_s_; }
  [[nodiscard]] double start_s() const { return start_s_; }
  [[nodiscard]] double end_s() const { return last_ ? last_->time_s : 0; }

 private:
  [[nodiscard]] std::size_t index_at(double time_s) const;
  void make_room_for(double time_s);
  void hold_last_until(double time_s);

  std::vector<Column> columns_;
  double start_s_ = 0;
  double column_s_ = 1;
  std::optional<Moment> last_;
};

}  // namespace samepulse::cli
