#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace samepulse::io {

inline constexpr std::size_t kMaxLineBytes = 65'536;

struct Line {
  /// Valid until the next line is read.
  std::string_view text;
  /// Counted from 1.
  std::size_t number = 0;
  /// It ended at the mark that `also_cut_at` set, and not at a line end.
  bool ended_at_mark = false;
};

/// Cuts UTF-8 text into lines at LF, CRLF or CR, as soon as each is whole.
class LineReader {
 public:
  explicit LineReader(InputFile file);

  /// Refuses a line past the limit.
  std::optional<Line> next();

  /// The next lines, as far as they have come whole, up to an LF. They may be past the limit.
  [[nodiscard]] std::string_view whole_lines() const;
  /// Passes over `count` of those lines, and leaves `rest`.
  void skip_lines(std::size_t count, std::string_view rest);

  /// The start of the file: two lines or more, unless they are too long. Only before the first line
  /// is read.
  std::string_view first_bytes();

  /// Keeps what is read from now on, and gives only the start of a line that is too long.
  void start_preview() { previewing_ = true; }
  /// Whether the preview has grown to its limit. It should then end.
  [[nodiscard]] bool preview_is_full() const;
  [[nodiscard]] bool cut_a_line() const { return cut_a_line_; }
  /// Goes back to the first line.
  void end_preview();

  void allow_lines_of(std::size_t bytes) { longest_ = bytes; }

  /// Also cuts at `mark`, for files that hold all their samples on one line.
  void also_cut_at(char mark) { mark_ = mark; }

  [[nodiscard]] const Request& request() const { return file_.request(); }

 private:
  bool read_more();
  Line take(std::size_t length);

  InputFile file_;
  /// Bytes from `start_` to `end_` are still to be given.
  std::vector<char> buffer_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  /// How many of them, at the end, follow the last LF.
  std::size_t after_last_feed_ = 0;
  std::size_t number_ = 1;
  std::size_t longest_ = kMaxLineBytes;
  char mark_ = '\n';
  bool after_cr_ = false;
  bool previewing_ = false;
  bool cut_a_line_ = false;
  bool ended_ = false;
};

}  // namespace samepulse::io
