#include "service/pages.hpp"

namespace samepulse::service {
namespace {

const char* content_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  if (name.ends_with(".wasm")) return "application/wasm";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

}  // namespace

std::optional<net::Response> page_at(std::string_view path) {
  if (!path.starts_with('/')) return std::nullopt;
  std::string name(path == "/" ? "dashboard" : path.substr(1));
  if (name.find('.') == std::string::npos) name += ".html";
  static const auto files = page_files();
  const auto file = files.find(name);
  if (file == files.end()) return std::nullopt;
  return net::Response{.content_type = content_type(name), .file = file->second};
}

}  // namespace samepulse::service
