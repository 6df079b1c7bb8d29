#pragma once

#include <fmt/core.h>

#include "service/world.hpp"

// What the tests of the service do and ask again and again.
namespace samepulse::service_test {

inline constexpr auto kUnlock = R"({"type":"unlock"})";

inline std::vector<std::string> decisions(const Party& wearable) {
  return wearable.texts("result", "decision");
}

inline std::vector<std::string> states(const Party& wearable) {
  return wearable.texts("state", "state");
}

inline unsigned vouch(World& world, const Party& token, const Party& wearable) {
  wearable.say(kUnlock);
  world.pass(0.2);
  const std::size_t before = wearable.count("result");
  const unsigned status =
      world
          .ask("POST", "/api/vouch", world.owner,
               fmt::format(R"({{"token":{},"wearable":{}}})", token.id, wearable.id))
          .status;
  if (status == 200) world.pass_until([&] { return wearable.count("result") > before; });
  return status;
}

/// Unlocked by a look, with vouching turned on.
inline Party& trusted_root(World& world) {
  Party& root = world.wearable("Root", kOwner);
  world.ask("POST", "/api/settings", world.owner, R"({"vouching":true})");
  world.unlock(root);
  return root;
}

}  // namespace samepulse::service_test
