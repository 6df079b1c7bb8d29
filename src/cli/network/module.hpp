#pragma once

#include "io/module.hpp"
#include "platform/serial_port.hpp"
#include "service/daemon/settings.hpp"

// The commands that use the network run in a module, so that no other waits for TLS, SQLite and
// the rest to load.
namespace samepulse::cli {

struct StreamArguments {
  std::string source;
  std::string url;
  std::optional<std::string> code;
  std::optional<std::string> credential;
  std::optional<std::string> authority;
  std::optional<double> start_s;
  std::optional<double> at_unix_s;
  io::ReadOptions read;
  platform::SerialOptions serial;
  bool json = false;
};

/// Call these through `network()`.
terminal::Exit run_service(const ServeSettings& settings, const platform::Settings& actions,
                           bool demo);
terminal::Exit print_login_link(const ServeSettings& settings, bool demo);
terminal::Exit run_stream(const StreamArguments& arguments);

struct Network {
  decltype(&run_service) serve;
  decltype(&print_login_link) new_link;
  decltype(&run_stream) stream;
};

inline const Network& network() {
  return *static_cast<const Network*>(io::load_module("samepulse_network"));
}

}  // namespace samepulse::cli
