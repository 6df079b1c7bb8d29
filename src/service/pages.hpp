#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "service/net/messages.hpp"

namespace samepulse::service {

/// The files of web/, and the camera's WebAssembly module, by name. They are built in.
std::map<std::string_view, std::string_view> page_files();

std::optional<net::Response> page_at(std::string_view path);

}  // namespace samepulse::service
