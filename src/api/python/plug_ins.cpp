// In place of io/module.cpp, which looks beside the program: here that is Python itself.
#include <dlfcn.h>

#include <stdexcept>

#include "io/module.hpp"

namespace samepulse::io {

const void* load_module(const std::string& name) {
  Dl_info self{};
  ::dladdr(reinterpret_cast<const void*>(&load_module), &self);
  const auto path =
      std::filesystem::canonical(self.dli_fname).parent_path() / ("lib" + name + ".so");
  void* module = ::dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  const void* symbol = module != nullptr ? ::dlsym(module, name.c_str()) : nullptr;
  if (symbol != nullptr) return symbol;
  const std::string cause = ::dlerror();
  throw std::runtime_error(
      "the part of samepulse for video or MATLAB files was left out of this install, or lacks a "
      "library: " +
      cause);
}

}  // namespace samepulse::io
