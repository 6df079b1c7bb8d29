#include "harness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "io/request.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  samepulse::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

namespace samepulse::fuzz {
namespace {

namespace fs = std::filesystem;

struct ScratchFolder {
  ScratchFolder() { expect(::mkdtemp(path.data()) != nullptr); }
  ~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  std::string path = fs::temp_directory_path() / "samepulse-fuzz-XXXXXX";
};

}  // namespace

void expect(bool promise, std::source_location where) {
  if (promise) return;
  fmt::print(stderr, "{}:{}: a promise is broken\n", where.file_name(), where.line());
  std::abort();
}

std::string_view take_until(std::string_view& input, std::string_view mark) {
  const std::string_view before = input.substr(0, input.find(mark));
  input.remove_prefix(std::min(input.size(), before.size() + mark.size()));
  return before;
}

fs::path scratch_file(std::string_view name, std::string_view content) {
  static const ScratchFolder folder;
  fs::path path = fs::path(folder.path) / name;
  // ext4 writes a file that is overwritten out to the disk at once.
  fs::remove(path);
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

io::ReadOptions options_from(std::string_view letters) {
  io::ReadOptions options;
  if (letters.find('r') != std::string_view::npos) options.rate_hz = 25;
  if (letters.find('c') != std::string_view::npos) options.channel = "2";
  if (letters.find('u') != std::string_view::npos) options.time_unit = io::TimeUnit::milliseconds;
  if (letters.find('p') != std::string_view::npos) options.longest_pause_s = 15;
  return options;
}

void FrameCheck::info(const io::SourceInfo& info) {
  expect(info.rate_hz > 0.99 * io::kMinRateHz && info.rate_hz < 1.01 * io::kMaxRateHz);
  expect(!info.channels.empty() && info.channels.size() <= kMaxChannels);
  expect(std::isfinite(info.calendar_offset_s.value_or(0)));
}

void FrameCheck::frame(const Frame& frame, OtherChannels others) {
  expect(std::isfinite(frame.time_s) && std::isfinite(frame.delay_s));
  expect(frame.time_s > last_s_);
  expect(std::ranges::none_of(frame.pulse, [](double value) { return std::isinf(value); }));
  const auto is_sound = [](bool declared, float value) {
    return declared ? !std::isinf(value) : std::isnan(value);
  };
  for (const float axis : frame.motion) expect(is_sound(others.motion, axis));
  const auto [conductance, temperature, on_skin] = frame.contact;
  expect(is_sound(others.conductance, conductance) && is_sound(others.temperature, temperature));
  expect(std::isnan(on_skin) || (others.on_skin && (on_skin == 0 || on_skin == 1)));
  last_s_ = frame.time_s;
}

void drain(io::Source& source) {
  FrameCheck check;
  FrameCheck::info(source.info());
  while (const auto frame = source.next()) check.frame(*frame, source.info().others);
}

}  // namespace samepulse::fuzz
