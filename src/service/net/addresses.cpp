#include "service/net/addresses.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>

#include <array>

namespace samepulse::net {
namespace {

void add_if_ip(std::vector<std::string>& addresses, const sockaddr* address) {
  if (address == nullptr || (address->sa_family != AF_INET && address->sa_family != AF_INET6))
    return;
  const socklen_t size = address->sa_family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
  std::array<char, NI_MAXHOST> text{};
  if (::getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST) == 0)
    addresses.emplace_back(text.data());
}

}  // namespace

std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return {};
  std::vector<std::string> addresses;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    if ((each->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING)
      add_if_ip(addresses, each->ifa_addr);
  }
  ::freeifaddrs(first);
  return addresses;
}

std::vector<std::string> own_ipv4_addresses() {
  std::vector<std::string> addresses = own_addresses();
  std::erase_if(addresses, [](const auto& each) { return each.find(':') != std::string::npos; });
  return addresses;
}

std::vector<std::string> resolve(const std::string& name) {
  addrinfo wish{};
  wish.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (::getaddrinfo(name.c_str(), nullptr, &wish, &first) != 0) return {};
  std::vector<std::string> addresses;
  for (const addrinfo* each = first; each != nullptr; each = each->ai_next)
    add_if_ip(addresses, each->ai_addr);
  ::freeaddrinfo(first);
  return addresses;
}

bool is_loopback(const std::string& address) {
  return address.starts_with("127.") || address == "::1";
}

std::string address_in(const std::string& host_header) {
  const bool bracketed = host_header.starts_with('[');
  const std::size_t end = host_header.find(bracketed ? ']' : ':');
  const std::string bare = bracketed ? host_header.substr(1, end - 1) : host_header.substr(0, end);
  in6_addr bytes{};
  if (::inet_pton(bracketed ? AF_INET6 : AF_INET, bare.c_str(), &bytes) != 1) return {};
  return bracketed ? '[' + bare + ']' : bare;
}

}  // namespace samepulse::net
