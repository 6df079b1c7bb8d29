#include <edflib.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>

#include "speed/tables.hpp"
#include "speed/timing.hpp"

namespace samepulse::bench {
namespace {

namespace fs = std::filesystem;

constexpr int kLargestCount = 32'767;

/// The recording `times` over, in 16 bits.
std::vector<std::int16_t> counts_of(const io::Recording& recording, int times) {
  double largest = 0;
  for (const Frame& frame : recording.frames) largest = std::max(largest, std::abs(frame.pulse[0]));
  std::vector<std::int16_t> counts;
  for (int i = 0; i < times; ++i) {
    for (const Frame& frame : recording.frames) {
      counts.push_back(static_cast<std::int16_t>(frame.pulse[0] / largest * kLargestCount));
    }
  }
  return counts;
}

fs::path write_wfdb(const Setting& setting, int times) {
  const std::vector<std::int16_t> counts = counts_of(setting.recording, times);
  std::ofstream(setting.folder / "pulse.dat", std::ios::binary)
      .write(reinterpret_cast<const char*>(counts.data()), 2 * std::ssize(counts));
  fs::path header = setting.folder / "pulse.hea";
  std::ofstream(header) << fmt::format("pulse 1 {} {}\npulse.dat 16 200 16 0 0 0 0 PLETH\n",
                                       setting.recording.info.rate_hz, counts.size());
  return header;
}

fs::path write_edf(const Setting& setting, int times) {
  std::vector<std::int16_t> counts = counts_of(setting.recording, times);
  fs::path path = setting.folder / "pulse.edf";
  const auto per_record = static_cast<std::size_t>(std::lround(setting.recording.info.rate_hz));
  const int file = edfopen_file_writeonly_with_params(path.c_str(), EDFLIB_FILETYPE_EDFPLUS, 1,
                                                      static_cast<int>(per_record), 1, "");
  edf_set_label(file, 0, "PLETH");
  for (std::size_t first = 0; first + per_record <= counts.size(); first += per_record) {
    edfwrite_digital_short_samples(file, &counts[first]);
  }
  edfclose_file(file);
  return path;
}

}  // namespace

fs::path write_text(const Setting& setting, int times) {
  fs::path path = setting.folder / "pulse.csv";
  std::ofstream file(path);
  file << "time,ppg\n";
  double row = 0;
  for (int i = 0; i < times; ++i) {
    for (const Frame& frame : setting.recording.frames) {
      file << fmt::format("{:.6f},{:.6f}\n", row++ / setting.recording.info.rate_hz,
                          frame.pulse[0]);
    }
  }
  return path;
}

void print_scaling(const Setting& setting) {
  fmt::print("{:<10}{:>10}{:>14}{:>7}{:>10}{:>14}\n", "guard on", "Once, ms", "Ten times, ms",
             "Ratio", "Once, MB", "Ten times, MB");
  for (const auto& [format, write] :
       {std::pair{"text", &write_text}, {"WFDB", &write_wfdb}, {"EDF", &write_edf}}) {
    const auto guard = [&](const fs::path& file) {
      return cost_of({setting.samepulse, "guard", "--keep-going", file}, setting.folder, 3);
    };
    const Cost once = guard(write(setting, 1));
    const Cost tenfold = guard(write(setting, 10));
    fmt::print("{:<10}{:>10.1f}{:>14.1f}{:>7.1f}{:>10.1f}{:>14.1f}\n", format, once.seconds * 1e3,
               tenfold.seconds * 1e3, tenfold.seconds / once.seconds, once.peak_kb / 1e3,
               tenfold.peak_kb / 1e3);
  }
  fmt::print("Start-up: {:.1f} ms\n",
             cost_of({setting.samepulse, "--version"}, setting.folder).seconds * 1e3);
}

}  // namespace samepulse::bench
