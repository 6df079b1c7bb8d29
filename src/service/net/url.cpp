#include "service/net/url.hpp"

#include <fmt/core.h>

#include <regex>

#include "io/words.hpp"
#include "service/net/messages.hpp"

namespace samepulse::net {
namespace {

constexpr std::size_t kLongestUrl = 2000;

int usual_port(bool tls) {
  return tls ? 443 : 80;
}

}  // namespace

Url Url::parse(std::string_view text) {
  const std::regex form(
      R"((?:http|ws)(s?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?([/?#].*)?)");
  const std::string lower = io::lower(io::trim(text));
  std::smatch parts;
  if (lower.size() <= kLongestUrl && std::regex_match(lower, parts, form)) {
    const bool tls = parts[1].length() > 0;
    const int port = parts[3].matched ? std::stoi(parts[3]) : usual_port(tls);
    if (port > 0 && port <= UINT16_MAX) return {tls, parts[2], static_cast<std::uint16_t>(port)};
  }
  throw NetworkError(
      fmt::format("'{}' is not an address like http://localhost:7412", io::printable(text)));
}

bool Url::is_loopback() const {
  return host == "localhost" || host == "127.0.0.1" || host == "[::1]";
}

std::string Url::authority() const {
  return port == usual_port(tls) ? host : fmt::format("{}:{}", host, port);
}

std::string Url::origin() const {
  return (tls ? "https://" : "http://") + authority();
}

}  // namespace samepulse::net
