#include "io/wfdb_header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text/dates.hpp"
#include "io/text/lines.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Takes a header line apart, field by field.
class Fields {
 public:
  Fields(const Line& line, const Request& request)
      : rest_(trim(line.text)), line_(line.number), request_(request) {}

  std::string_view next() {
    const std::string_view field = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_ = trim(rest_.substr(field.size()));
    return field;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }

  [[nodiscard]] double number(std::string_view text, std::string_view what) const {
    const auto value = parse_number(text);
    if (!value || !std::isfinite(*value)) refuse(text, what);
    return *value;
  }

  [[nodiscard]] std::size_t count(std::string_view text, std::string_view what,
                                  std::size_t most) const {
    const double value = number(text, what);
    if (value < 0 || value != std::floor(value)) refuse(text, what);
    if (value > static_cast<double>(most)) {
      request_.refuse(line_, fmt::format("a {} of {} is past the limit of {}", what, value, most));
    }
    return static_cast<std::size_t>(value);
  }

 private:
  [[noreturn]] void refuse(std::string_view text, std::string_view what) const {
    request_.refuse(line_,
                    fmt::format("not a valid WFDB header: '{}' is no {}", printable(text), what));
  }

  std::string_view rest_;
  std::size_t line_;
  const Request& request_;
};

/// Cuts what follows `mark` off the end of `text`.
std::optional<std::string_view> cut(std::string_view& text, char mark) {
  const std::size_t at = text.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view tail = text.substr(at + 1);
  text = text.substr(0, at);
  return tail;
}

constexpr std::size_t kMostSamples = 1'000'000'000'000;
constexpr std::size_t kMostSegments = 100'000;

/// The lines that follow the record's.
struct Parts {
  std::size_t count = 0;
  bool are_segments = false;
};

/// name[/segments] signals [rate[/counter] [frames [time [day/month/year]]]]
Parts read_record_line(const Line& line, const Request& request, WfdbHeader& header) {
  Fields fields(line, request);
  std::string_view name = fields.next();
  Parts parts{fields.count(fields.next(), "number of signals", kMaxColumns)};
  if (const auto segments = cut(name, '/'))
    parts = {fields.count(*segments, "number of segments", kMostSegments), true};
  if (auto rate = fields.next(); !rate.empty()) {
    cut(rate, '/');
    header.rate_hz = fields.number(rate, "sample rate");
  }
  if (const auto length = fields.next(); !length.empty()) {
    if (const auto frames = fields.count(length, "length", kMostSamples)) header.frames = frames;
  }
  const std::string_view time = fields.next();
  std::string date(fields.next());
  // Dots mark a date as day-first, which WFDB's always is.
  std::ranges::replace(date, '/', '.');
  if (const auto start = parse_date(fmt::format("{} {}", date, time))) {
    header.start_s = start->unix_s();
  }
  return parts;
}

/// file format[xN][:skew][+offset] [gain[(baseline)][/unit] [bits [zero [first [sum [block
/// name]]]]]]
WfdbSignal read_signal_line(const Line& line, const Request& request) {
  Fields fields(line, request);
  WfdbSignal signal;
  signal.line = line.number;
  signal.file = fields.next();
  std::string_view format = fields.next();
  if (const auto t = cut(format, '+'))
    signal.byte_offset = fields.count(*t, "offset", kMostSamples);
  if (const auto t = cut(format, ':')) signal.skew = fields.count(*t, "skew", kMostSamples);
  if (const auto t = cut(format, 'x')) {
    signal.per_frame = std::max<std::size_t>(1, fields.count(*t, "frame length", 1024));
  }
  signal.format = fields.count(format, "signal format", 999);

  std::string_view gain = fields.next();
  signal.unit = cut(gain, '/').value_or("");
  cut(gain, ')');
  const auto baseline = cut(gain, '(');
  if (!gain.empty()) signal.gain = fields.number(gain, "gain");
  constexpr double kUncalibratedGain = 200;
  if (signal.gain == 0) signal.gain = kUncalibratedGain;
  fields.next();
  const std::string_view level = baseline.value_or(fields.next());
  if (!level.empty()) signal.baseline = fields.number(level, "baseline");
  for (int unused = 0; unused < 3; ++unused) fields.next();

  std::string_view name = fields.rest();
  // BIDMC ends each name with a comma.
  if (name.ends_with(',')) name.remove_suffix(1);
  signal.name = name;
  return signal;
}

/// name frames
WfdbSegment read_segment_line(const Line& line, const Request& request) {
  Fields fields(line, request);
  return {line.number, std::string(fields.next()),
          fields.count(fields.next(), "length", kMostSamples)};
}

}  // namespace

WfdbHeader read_wfdb_header(const std::filesystem::path& path, const Request& request) {
  LineReader lines(InputFile(path, request));
  WfdbHeader header;
  std::optional<Parts> parts;
  const auto described = [&] { return header.signals.size() + header.segments.size(); };
  while (!parts || described() < parts->count) {
    const auto line = lines.next();
    if (!line && !parts) request.refuse("not a valid WFDB header: it has no record line");
    if (!line) {
      request.refuse(fmt::format("not a valid WFDB header: it describes {} of its {} {}",
                                 described(), parts->count,
                                 parts->are_segments ? "segments" : "signals"));
    }
    if (const auto text = trim(line->text); text.empty() || text.starts_with('#')) continue;
    if (!parts) {
      parts = read_record_line(*line, request, header);
    } else if (parts->are_segments) {
      header.segments.push_back(read_segment_line(*line, request));
    } else {
      header.signals.push_back(read_signal_line(*line, request));
    }
  }
  return header;
}

}  // namespace samepulse::io
