#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "service/fields.hpp"
#include "service/net/client.hpp"
#include "service/notices.hpp"
#include "sim/simulator.hpp"
#include "support/process.hpp"
#include "workstation/rig.hpp"

/// The real program, on real sockets of its own.
namespace samepulse::serve_test {

using service::Fields;
using service::notice::texts;
using workstation_test::Background;
using workstation_test::eventually;
using workstation_test::Words;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline bool says(const std::function<std::string()>& output, const std::string& text) {
  return eventually([&] { return output().find(text) != std::string::npos; });
}

/// Says some things, and stops the loop when it is dropped.
struct Talker final : net::Conversation {
  Talker(net::Loop& its_loop, std::string& its_end) : loop(its_loop), end(its_end) {}

  void receive(std::string_view) override {}
  void closed(net::Close code, std::string_view why) override {
    end = fmt::format("{} {}", static_cast<int>(code), why);
    loop.stop();
  }

  net::Loop& loop;
  std::string& end;
};

class Serve : public testing::Test {
 protected:
  [[nodiscard]] Words samepulse(const Words& words, const Words& environment = {}) const {
    const std::string base = home.path().string();
    // With no attempts, --lan asks no name server.
    return Words{"XDG_STATE_HOME=" + base, "XDG_CONFIG_HOME=" + base, "RES_OPTIONS=attempts:0"} +
           environment + Words{test::program("samepulse")} + words;
  }

  void start(const Words& flags = {}, const Words& environment = {}) {
    server.emplace(
        samepulse(Words{"serve", "--port", std::to_string(url.port)} + flags, environment));
    ASSERT_TRUE(says([&] { return server->out(); }, "\n")) << server->err();
    link = server->out().substr(0, server->out().find('\n'));
    url = net::Url::parse(link);
    url.host = "localhost";
    client.emplace(loop, url, url.tls ? std::optional(tls / "authority.crt") : std::nullopt);
    owner = Fields(post("/api/login", "", texts({{"code", link.substr(link.find('=') + 1)}})).body)
                .text("token");
  }

  net::Response post(const std::string& path, const std::string& credential,
                     const std::string& body) {
    return client->fetch({.method = "POST", .path = path, .credential = credential, .body = body});
  }

  net::Response get(const std::string& path, const std::string& credential = "") {
    return client->fetch({.method = "GET", .path = path, .credential = credential});
  }

  std::string invite(const std::string& name) {
    return Fields(post("/api/codes", owner, texts({{"kind", "wearable"}, {"name", name}})).body)
        .text("code");
  }

  std::string pair(const std::string& name) {
    return Fields(post("/api/pair", "", texts({{"code", invite(name)}})).body).text("token");
  }

  /// How the socket ended.
  std::string talk(
      const std::string& credential, const Words& messages,
      const std::function<void()>& then = [] {}) {
    std::string end;
    const auto begin = [&](net::Peer& peer) {
      for (const std::string& message : messages) peer.send(message);
      loop.post(then);
      return std::make_unique<Talker>(loop, end);
    };
    client->open_socket("/api/socket", credential, {{.unread_bytes = 1'000'000}, begin},
                        [&](unsigned status) {
                          end = std::to_string(status);
                          loop.stop();
                        });
    loop.run();
    return end;
  }

  [[nodiscard]] std::string recording(double seconds) const {
    std::string lines = "time,ppg\n";
    for (const Frame& frame : sim::record(sim::Person(1), sim::ring(), seconds).frames)
      lines += fmt::format("{},{}\n", frame.time_s, frame.pulse[0]);
    return home.write("ring.csv", lines);
  }

  test::TempDir home;
  std::filesystem::path state = home / "samepulse";
  std::filesystem::path tls = state / "certificates/desk.test";
  std::optional<Background> server;
  std::string link;
  net::Url url;
  net::Loop loop;
  std::optional<net::Client> client;
  std::string owner;
};

}  // namespace samepulse::serve_test
