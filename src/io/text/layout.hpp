#pragma once

#include <optional>
#include <vector>

#include "io/clock/time_column.hpp"
#include "io/roles.hpp"
#include "io/text/dates.hpp"
#include "io/text/sidecar.hpp"
#include "io/text/table.hpp"

namespace samepulse::io {

/// Turns the cells of a column of dates into seconds, row after row.
class DateClock {
 public:
  /// Dates count from the first. Times of day count from midnight, and run on past the next.
  std::optional<double> seconds(std::string_view cell);
  /// The Unix time of 0, for a column of whole dates.
  [[nodiscard]] std::optional<double> origin_s() const { return first_.unix_s(); }

 private:
  Date first_;
  std::optional<double> last_s_;
};

/// What the columns of a table mean.
struct Layout {
  SourceInfo info;

  std::vector<std::size_t> channels;
  std::vector<RoleChannel> roles;
  /// Empty when rows are counted off at `info.rate_hz`.
  std::optional<std::size_t> time_column;
  double time_unit_s = 1;
  /// Numbers the samples of a file with no times, and so shows where some are missing.
  std::optional<std::size_t> counter_column;
  double counter_stride = 1;
  /// A 1 here says that the clock stepped before the row.
  std::optional<std::size_t> step_column;
  std::optional<Stamping> stamping;
  /// The samples are counts of light, so that none can be 0 or less.
  bool counts_light = false;
};

/// The `opening_backlog` of the table's clock; 0 if it has none.
std::size_t backlog_rows(const Table& table);

/// Whether the rows so far are enough to settle a live stream's layout.
bool shows_its_layout(const Table& table, const Request& request);

Layout find_layout(Table& table, const Request& request,
                   const std::optional<Sidecar>& sidecar = {});

}  // namespace samepulse::io
