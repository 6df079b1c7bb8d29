#pragma once

#include <string>
#include <vector>

/// IP addresses as text, with no brackets.
namespace samepulse::net {

/// Of this machine's interfaces that are up, but for loopback.
std::vector<std::string> own_addresses();
/// Those of them to give to a phone. IPv6's are long, and change by the day.
std::vector<std::string> own_ipv4_addresses();
/// Where a name leads. It may block for many seconds.
std::vector<std::string> resolve(const std::string& name);

bool is_loopback(const std::string& address);
/// The address in a Host header, with its brackets if it has any. Empty if it holds a name.
std::string address_in(const std::string& host_header);

}  // namespace samepulse::net
