#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "io/input_file.hpp"
#include "io/wfdb_header.hpp"

namespace samepulse::io {

class FlacChannel;

/// Opens a file that a header names. `request` has that file's name for messages.
InputFile open_wfdb_part(const std::filesystem::path& path, const Request& request);

/// One signal of a file in which several may take turns.
class WfdbSignalReader {
 public:
  WfdbSignalReader(const std::filesystem::path& folder, const WfdbHeader& header, std::size_t index,
                   const Request& request);
  ~WfdbSignalReader();

  [[nodiscard]] std::size_t stored_frames() const { return stored_frames_; }
  /// The samples in a frame of the file.
  [[nodiscard]] std::size_t stride() const { return stride_; }

  /// In physical units. It leaves those that are missing as they are. Frames come in order.
  void read(std::size_t first_frame, std::span<double> samples);

 private:
  WfdbSignal signal_;
  InputFile file_;
  std::unique_ptr<FlacChannel> flac_;
  std::size_t stride_ = 0;
  /// This signal's place in a frame of the file.
  std::size_t slot_ = 0;
  std::size_t stored_frames_ = 0;
  std::vector<char> bytes_;
};

}  // namespace samepulse::io
