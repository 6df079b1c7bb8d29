#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "io/request.hpp"

/// What the first rows of a column of times tell of its unit and its habits. Missing times are NaN.
namespace samepulse::io {

/// How many rows of a stored file are looked at.
inline constexpr std::size_t kHeadRows = 4096;

/// The mean step from row to row, unmoved by holes, bursts and a little disorder. Empty when the
/// values never rise.
std::optional<double> typical_step(std::span<const double> times);

/// Whether values rise as a clock's do, which a pulse wave's don't for long.
bool runs_like_a_clock(std::span<const double> values);

/// Whether values go up by one from row to row.
bool counts_rows(std::span<const double> values);

/// By how much a counter rises for each sample, if the values rise on nearly every row. Its longer
/// steps are where samples are missing.
std::optional<double> counter_stride(std::span<const double> values);

/// The share of rows that come in a burst with the row before them.
double burst_share(std::span<const double> times);

/// How many of the first rows had piled up before their logger began to stamp them. Nothing says
/// when those were taken, or that they join on to the rest, so readers leave them out.
std::size_t opening_backlog(std::span<const double> times);

/// The seconds in a unit of values that are Unix times, of the years 2001 to 2099.
std::optional<double> unix_unit_s(std::span<const double> times);

/// The seconds in the unit of time that a name holds.
std::optional<double> named_unit_s(std::string_view name);

/// Such a clock goes in a unit of its maker's own, which its steps don't tell.
bool names_ticks(std::string_view name);

struct TimeScale {
  double unit_s = 1;
  bool unix_time = false;
};

/// The unit, from the user, the column's name, the size of its values or the size of its steps.
/// `rate_hz` is what the file states. Refuses when these leave the unit open.
TimeScale time_scale(std::string_view name, std::span<const double> times,
                     std::optional<double> rate_hz, const Request& request);

/// How rows were stamped.
struct Stamping {
  enum class Kind {
    /// Each row has a time of its own.
    each_row,
    /// Rows share the time at which their packet came, which is that of its last sample.
    packet_end,
    /// Rows share a time that was rounded down, or that of their packet's first sample.
    packet_start,
  };
  Kind kind = Kind::each_row;
  double period_s = 0;
  /// The usual time from one shared stamp to the next.
  double packet_s = 0;
  /// How far out of order the first rows came.
  double lateness_s = 0;
  /// Up to this many rows of other sensors may stand between two of the pulse. They are folded
  /// into the next, and the rest of this is about the pulse's rows alone.
  std::size_t rows_between = 0;
};

/// Empty when the times never rise, or too seldom.
std::optional<Stamping> stamping_of(std::span<const double> times_s);

/// Rows closer than this share of the period came in one burst.
inline constexpr double kBurstStep = 0.25;

/// Rows may share a stamp for this long: a batch, and some jitter.
inline constexpr double kLongestPacketS = 1.2 * kLongestBatchS;

/// Rows may come this far out of order. A longer way back is a step of the clock.
inline constexpr double kMaxLatenessS = 2.5;

}  // namespace samepulse::io
