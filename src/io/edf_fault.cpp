#include "io/edf_fault.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/text/dates.hpp"
#include "io/text/numbers.hpp"
#include "io/words.hpp"

namespace samepulse::io {
namespace {

/// Takes a header's fields in their order, and keeps the first fault.
class Fields {
 public:
  explicit Fields(std::string_view header) : rest_(header) {}

  /// A field of the file, or of a signal counted from 1.
  std::string_view text(std::string_view name, std::size_t width, std::size_t signal = 0) {
    name_ = fmt::format("the field '{}'{}", name,
                        signal > 0 ? fmt::format(" of signal {}", signal) : "");
    value_ = rest_.substr(0, width);
    rest_.remove_prefix(value_.size());
    if (value_.size() < width && fault.empty()) fault = "it ends within its header, at " + name_;
    demand(std::ranges::all_of(value_, [](char c) { return c >= ' ' && c <= '~'; }), "plain ASCII");
    return trim(value_);
  }

  double number(std::string_view name, std::size_t signal = 0) {
    const auto value = parse_number(text(name, 8, signal));
    demand(value && std::isfinite(*value) && value_.find(',') == std::string_view::npos,
           "a number");
    return value.value_or(0);
  }

  double whole(std::string_view name, double low, double high, std::size_t signal = 0,
               std::size_t width = 8) {
    const std::string_view digits = text(name, width, signal);
    const double value = parse_number(digits).value_or(NAN);
    const bool sound =
        value >= low && value <= high && digits.find_first_of(".,eE") == std::string_view::npos;
    demand(sound, fmt::format("a whole number from {} to {}", low, high));
    return sound ? value : 0;
  }

  /// Of the last field.
  void demand(bool holds, std::string_view what) {
    if (!holds && fault.empty())
      fault = fmt::format("{} is '{}', and must be {}", name_, printable(trim(value_)), what);
  }

  std::string fault;

 private:
  std::string_view rest_;
  std::string name_;
  std::string_view value_;
};

/// Whether it has the form 25.03.24, and is a date or a time once its parts are put in `pattern`.
bool is_dotted(std::string_view text, fmt::format_string<int, int, int> pattern) {
  const auto part = [text](std::size_t at) { return (text[at] - '0') * 10 + (text[at + 1] - '0'); };
  return text.size() == 8 && text[2] == '.' && text[5] == '.' &&
         std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; }) == 6 &&
         parse_date(fmt::format(pattern, part(0), part(3), part(6)));
}

/// Returns the samples in a data record.
double check_signals(Fields& fields, std::size_t signals, double largest) {
  const auto each = [signals](const auto& check) {
    for (std::size_t signal = 1; signal <= signals; ++signal) check(signal);
  };
  std::vector<double> low(signals + 1);
  each([&](std::size_t s) { fields.text("label", 16, s); });
  each([&](std::size_t s) { fields.text("transducer type", 80, s); });
  each([&](std::size_t s) { fields.text("physical dimension", 8, s); });
  each([&](std::size_t s) { low[s] = fields.number("physical minimum", s); });
  each([&](std::size_t s) {
    fields.demand(fields.number("physical maximum", s) != low[s], "other than the minimum");
  });
  each([&](std::size_t s) { low[s] = fields.whole("digital minimum", -largest - 1, largest, s); });
  each([&](std::size_t s) { fields.whole("digital maximum", low[s] + 1, largest, s); });
  each([&](std::size_t s) { fields.text("prefiltering", 80, s); });
  double samples = 0;
  each(
      [&](std::size_t s) { samples += fields.whole("samples in a data record", 1, 5'242'880, s); });
  each([&](std::size_t s) { fields.text("reserved", 32, s); });
  return samples;
}

}  // namespace

std::string edf_fault(const InputFile& file) {
  constexpr std::size_t kPartBytes = 256;
  std::string header(kPartBytes * (kMaxColumns + 1), ' ');
  header.resize(file.read_at(0, header));
  const bool bdf = header.starts_with(
      "\xFF"
      "BIOSEMI");
  if (bdf) header.replace(0, 8, "0       ");

  Fields fields(header);
  fields.demand(fields.text("version", 8) == "0", "0");
  fields.text("patient", 80);
  const std::string_view recording = fields.text("recording", 80);
  fields.demand(is_dotted(fields.text("start date", 8), "20{2:02}-{1:02}-{0:02}"), "dd.mm.yy");
  fields.demand(is_dotted(fields.text("start time", 8), "{:02}:{:02}:{:02}"), "hh.mm.ss");
  const double header_bytes = fields.number("bytes in the header");
  const bool plus = among(fields.text("reserved", 44), "EDF+* BDF+*");
  const double records = fields.whole("number of data records", 1, 99'999'999);
  fields.demand(fields.number("duration of a data record") > 0, "over 0");
  const double signals = fields.whole("number of signals", 1, kMaxColumns, 0, 4);
  fields.demand(
      header_bytes == kPartBytes * (signals + 1),
      fmt::format("what the field 'bytes in the header', {}, has room for", header_bytes));
  const double largest = bdf ? 8'388'607 : 32'767;
  const double samples = check_signals(fields, static_cast<std::size_t>(signals), largest);
  if (!fields.fault.empty()) return fields.fault;

  const double held = (static_cast<double>(file.size()) - header_bytes) / samples / (bdf ? 3 : 2);
  if (held != records) {
    return fmt::format("the field 'number of data records' is {}, and the file holds {:.8g}",
                       records, held);
  }
  if (!plus) return "EDFlib refuses its header";
  if (header.find("DF Annotations") == std::string::npos)
    return "the field 'reserved' says EDF+, which needs a signal labelled 'EDF Annotations'";
  if (!recording.starts_with("Startdate "))
    return "in EDF+ the field 'recording' must be like 'Startdate 25-MAR-2024 X X X'";
  return "in EDF+ the field 'patient' must be like 'X F 25-MAR-1990 X', the field 'recording' "
         "like 'Startdate 25-MAR-2024 X X X' with the start's date, and the annotations sound";
}

}  // namespace samepulse::io
