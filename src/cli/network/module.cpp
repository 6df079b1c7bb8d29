#include "cli/network/module.hpp"

namespace samepulse::cli {

/// The one symbol that the module exports.
extern "C" [[gnu::visibility("default")]] const Network samepulse_network{
    run_service, print_login_link, run_stream};

}  // namespace samepulse::cli
