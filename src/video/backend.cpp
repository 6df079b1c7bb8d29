#include "video/backend.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace samepulse::video {
namespace {

const Backend* load_backend() {
  const auto prefix = std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
  const auto path = prefix / "lib" / SAMEPULSE_VIDEO_BACKEND;
  void* module = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* symbol = module != nullptr ? ::dlsym(module, "samepulse_video_backend") : nullptr;
  if (symbol == nullptr) {
    throw std::runtime_error(std::string("the video decoder can't be loaded: ") + ::dlerror());
  }
  return static_cast<const Backend*>(symbol);
}

}  // namespace

const Backend& backend() {
  static const Backend* const loaded = load_backend();
  return *loaded;
}

}  // namespace samepulse::video
