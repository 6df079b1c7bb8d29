// Input: g for a guard manifest, t for take-offs or m for a match's, a line end, and the manifest.
#include "io/manifest.hpp"

#include <cmath>

#include "harness.hpp"
#include "io/input_error.hpp"
#include "io/request.hpp"

namespace samepulse::fuzz {
namespace {

void check(const io::Entry& entry) {
  expect(std::filesystem::is_regular_file(entry.path));
  const double rate_hz = entry.options.rate_hz.value_or(io::kMinRateHz);
  expect(rate_hz >= io::kMinRateHz && rate_hz <= io::kMaxRateHz);
}

}  // namespace

void try_input(std::string_view input) {
  [[maybe_unused]] static const auto listed = {scratch_file("a", ""), scratch_file("b.hea", "")};
  const std::string_view kind = take_until(input, "\n");
  const auto path = scratch_file("manifest.csv", input);
  try {
    if (kind.starts_with('t')) {
      for (const io::TakeOffRow& row : io::read_take_offs(path)) {
        const io::TakeOff& times = row.times;
        expect(times.off_s >= 0 && times.at_rest_s.value_or(times.off_s) >= times.off_s);
        check(row.file);
      }
      return;
    }
    if (kind.starts_with('g')) {
      for (const io::GuardRow& row : io::read_guard_manifest(path)) {
        expect(!row.person.empty() && !row.session.empty());
        check(row.file);
      }
      return;
    }
    for (const io::MatchRow& row : io::read_match_manifest(path)) {
      expect(!row.person.empty() && !row.session.empty() && std::isfinite(row.offset_s));
      check(row.token);
      check(row.wearable);
    }
  } catch (const io::InputError& refusal) {
    expect(std::string_view(refusal.what()).starts_with(path.string()));
  }
}

}  // namespace samepulse::fuzz
