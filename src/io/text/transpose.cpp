#include "io/text/transpose.hpp"

#include <fmt/core.h>
#include <sys/mman.h>

#include <new>

#include "io/other_formats.hpp"
#include "io/words.hpp"

namespace samepulse::io {

InputFile transpose(LineReader lines, const Table& table) {
  constexpr std::size_t kMaxBytes = 16'000'000;
  const Request& request = lines.request();
  std::string text;
  std::vector<std::string> turned;
  std::size_t bytes = 0;
  CellSplitter splitter(table.delimiter);
  lines.allow_lines_of(kMaxBytes);
  while (const auto line = lines.next()) {
    bytes += line->text.size() + 1;
    if (bytes > kMaxBytes) {
      request.refuse(fmt::format("has a row for each series, and is past the limit of {} bytes: {}",
                                 kMaxBytes, kReadInPython));
    }
    if (line->number < table.first_line) text.append(line->text).append("\n");
    if (line->number < table.first_line || is_comment(line->text)) continue;
    const Cells cells = splitter.split(line->text);
    if (cells.empty()) continue;
    if (turned.empty()) turned.resize(cells.size());
    if (cells.size() != turned.size()) {
      request.refuse(line->number,
                     fmt::format("has {} values, and line {} has {}. Such a log may hold markers "
                                 "among its samples, as a Siemens scanner's does: {}",
                                 cells.size(), table.first_line, turned.size(), kReadInPython));
    }
    for (std::size_t i = 0; i < cells.size(); ++i) turned[i].append(cells[i]).append("\t");
  }
  for (const std::string& row : turned) text.append(row).append("\n");

  const Descriptor memory(::memfd_create("transposed", MFD_CLOEXEC));
  if (!write_all(memory, text)) throw std::bad_alloc();
  ::lseek(memory, 0, SEEK_SET);
  return {memory, {request.name + ": with its rows read as columns", request.options}};
}

}  // namespace samepulse::io
