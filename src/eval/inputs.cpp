#include "eval/inputs.hpp"

#include <fmt/core.h>

#include "io/input_error.hpp"
#include "io/open_recording.hpp"

namespace samepulse::eval {

std::unique_ptr<io::Source> open_input(const std::filesystem::path& path,
                                       const io::ReadOptions& options,
                                       const video::VideoOptions& video) {
  if (!video::is_video(path)) return io::open_recording(path, options);
  if (options.rate_hz || options.channel || options.time_unit ||
      options.polarity == Polarity::down) {
    throw io::InputError(
        fmt::format("{0}: a video has its own times and gives one upright pulse; leave out "
                    "{1}rate, {1}channel and the like",
                    path.string(), options.setting_prefix));
  }
  return video::open_video(path, video);
}

Input file_input(const std::string& path) {
  return {path, video::is_video(path), std::bind_front(open_input, path)};
}

double clock_shift_s(const io::SourceInfo& token, const io::SourceInfo& wearable) {
  if (!token.calendar_offset_s || !wearable.calendar_offset_s) return 0;
  return *wearable.calendar_offset_s - *token.calendar_offset_s;
}

}  // namespace samepulse::eval
