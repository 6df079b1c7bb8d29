#include "sim/text_output.hpp"

#include <fmt/core.h>

namespace samepulse::sim {

std::string text_head(const io::SourceInfo& info, const std::string& description) {
  std::string head =
      fmt::format("# Simulated by samepulse, not a real person: {}\ntime", description);
  for (const std::string& channel : info.channels) head += "," + channel;
  return head;
}

std::string text_row(const io::SourceInfo& info, const Frame& frame) {
  std::string row = fmt::format("{:.6f}", frame.time_s);
  for (std::size_t c = 0; c < info.channels.size(); ++c) {
    row += fmt::format(",{:.6g}", frame.pulse[c]);
  }
  return row;
}

std::string to_text(io::Source& source, const std::string& description) {
  std::string text = text_head(source.info(), description) + "\n";
  while (const auto frame = source.next()) text += text_row(source.info(), *frame) + "\n";
  return text;
}

}  // namespace samepulse::sim
