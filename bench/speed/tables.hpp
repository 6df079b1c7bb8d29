#pragma once

#include <filesystem>
#include <istream>
#include <string>
#include <vector>

#include "io/recording.hpp"

namespace samepulse::bench {

struct Setting {
  /// The program, and a folder for the inputs that are made.
  std::filesystem::path samepulse;
  std::filesystem::path folder;
  /// The default guard reads all of it, and the rest take its first channel.
  std::filesystem::path file;
  io::Recording recording;
};

/// A job's time, and a result by which to see that both sides did the same work.
struct Timed {
  double seconds = 0;
  double result = 0;
};

/// The peer's next line.
Timed read_job(std::istream& lines, std::string_view job);
void print_row(std::string_view work, Timed ours, Timed peer, std::string_view result);

/// Writes the recording `times` over, as `time,ppg`.
std::filesystem::path write_text(const Setting& setting, int times);

/// These time the same work here and in the peer, which `peer` starts.
void print_ratios(const Setting& setting, std::vector<std::string> peer);
void print_encoder_ratio(const Setting& setting, std::vector<std::string> peer);

/// Times the guard on the recording and on ten times as much, in each format that is streamed.
void print_scaling(const Setting& setting);

}  // namespace samepulse::bench
