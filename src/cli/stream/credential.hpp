#pragma once

#include "cli/stream/arguments.hpp"
#include "service/net/client.hpp"

namespace samepulse::cli {

inline constexpr auto kPairFirst = "pair it with --code, from the dashboard";

/// The stored credential, or a new one if the arguments have a valid code. Pairing neither sends
/// nor loses a stored one. Throws `io::InputError` or `net::NetworkError`.
std::string obtain_credential(net::Client& client, const net::Url& url,
                              const StreamArguments& arguments);

}  // namespace samepulse::cli
