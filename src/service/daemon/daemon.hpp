#pragma once

#include "service/daemon/settings.hpp"

namespace samepulse::service {

/// Serves until a signal ends it. A start that fails sets off the lock actions.
terminal::Exit run_daemon(const ServeSettings& settings, const platform::Settings& actions,
                          bool demo);

/// Prints a link that logs in to the daemon that is running.
terminal::Exit print_login_link(const ServeSettings& settings, bool demo);

}  // namespace samepulse::service
