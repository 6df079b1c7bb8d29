#include "io/module.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace samepulse::io {
namespace {

std::filesystem::path prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace

std::filesystem::path find_part(const std::filesystem::path& part) {
  auto path = prefix() / part;
  if (std::filesystem::exists(path)) return path;
  throw std::runtime_error(
      "`make demo` leaves out video, MATLAB files and the service: run `make` to build " +
      path.string());
}

std::filesystem::path module_path(const std::string& name) {
  return prefix() / "lib" / ("lib" + name + ".so");
}

const void* load_module(const std::string& name) {
  const auto path = find_part(module_path(name));
  void* module = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* symbol = module != nullptr ? ::dlsym(module, name.c_str()) : nullptr;
  if (symbol == nullptr) {
    throw std::runtime_error(std::string("a part of samepulse can't be loaded: ") + ::dlerror());
  }
  return symbol;
}

}  // namespace samepulse::io
