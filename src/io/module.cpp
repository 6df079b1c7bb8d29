#include "io/module.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace samepulse::io {

std::filesystem::path part_path(const std::string& relative) {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / relative;
}

std::filesystem::path module_path(const std::string& name) {
  return part_path("lib/lib" + name + ".so");
}

const void* load_module(const std::string& name) {
  const auto path = module_path(name);
  void* module = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* symbol = module != nullptr ? ::dlsym(module, name.c_str()) : nullptr;
  if (symbol == nullptr) {
    throw std::runtime_error(std::string("a part of samepulse can't be loaded: ") + ::dlerror());
  }
  return symbol;
}

}  // namespace samepulse::io
