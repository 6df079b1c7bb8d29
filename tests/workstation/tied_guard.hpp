#pragma once

#include <sys/stat.h>

#include <algorithm>

#include "support/process.hpp"
#include "workstation/rig.hpp"

namespace samepulse::workstation_test {

/// A user with a home, a runtime folder, buses and a journal of their own, and no session yet.
class TiedGuard : public testing::Test {
 protected:
  TiedGuard() {
    const auto compiled = test::run({"glib-compile-schemas", "--targetdir", folder_.path(),
                                     test::source_tree("tests/workstation")});
    EXPECT_EQ(compiled.exit_code, 0) << compiled.err;
  }

  /// Leading NAME=value words add to the environment.
  Words samepulse(Words words) {
    const auto command = std::ranges::find_if(words, [](auto& word) { return !has(word, "="); });
    words.insert(command, program_);
    words.insert(words.begin(),
                 {desktop_.environment(), desktop_.user_environment(), journal_.environment(),
                  "HOME=" + home_.path().string(), "XDG_CONFIG_HOME=", "XDG_STATE_HOME=",
                  "XDG_RUNTIME_DIR=" + folder_.path().string(), "SAMEPULSE_POLICY=" + policy_,
                  "GSETTINGS_BACKEND=keyfile", "GSETTINGS_SCHEMA_DIR=" + folder_.path().string()});
    return words;
  }

  /// As systemd starts it.
  Words in_a_unit(const Words& command) {
    Words words = samepulse(command);
    words.insert(words.begin(), {"sh", "-c", R"(exec env SYSTEMD_EXEC_PID=$$ "$@")", "sh"});
    return words;
  }

  test::Outcome run(const Words& words, const std::string& input = "") {
    return test::run(samepulse(words), input);
  }

  /// Returns once it follows logind. Unless `words` name a sensor, it has one that sends nothing.
  Background& start(Words words = {}) {
    if (std::ranges::count(words, "guard") == 0) {
      const auto flags = std::ranges::find_if(words, [](auto& word) { return !has(word, "="); });
      words.insert(flags, {"guard", "-", "--lock-session"});
    }
    words.emplace_back("--json");
    words = samepulse(words);
    // Tests stop it, and the kernel may wake a stopped process in our own group.
    words.insert(words.begin(), {"setsid", "env"});
    guard_.emplace(words);
    EXPECT_TRUE(says("On a lock")) << guard_->err();
    return *guard_;
  }

  bool says(const std::string& part) {
    return eventually([&] { return has(guard_->err(), part); });
  }

  test::TempDir folder_;
  test::TempDir home_;
  std::string program_ = test::program("samepulse");
  std::string port_ = folder_ / "port";
  std::string policy_ = folder_ / "policy.toml";
  Desktop desktop_{""};
  Journal journal_{folder_ / "journal"};
  std::optional<Background> guard_;
};

}  // namespace samepulse::workstation_test
