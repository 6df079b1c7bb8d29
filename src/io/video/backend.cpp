#include "io/video/backend.hpp"

#include "io/module.hpp"

namespace samepulse::video {

const Backend& backend() {
  static const void* const loaded = io::load_module("samepulse_video_backend");
  return *static_cast<const Backend*>(loaded);
}

}  // namespace samepulse::video
