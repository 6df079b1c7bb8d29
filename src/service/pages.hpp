#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "service/net/messages.hpp"

namespace samepulse::service {

/// The files of web/ by name, built in.
std::map<std::string_view, std::string_view> page_files();

std::optional<net::Response> page_at(std::string_view path);

}  // namespace samepulse::service
