#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <list>
#include <sstream>

#include "cli/terminal/output.hpp"
#include "service/fields.hpp"
#include "service/net/client.hpp"
#include "service/notices.hpp"
#include "sim/simulator.hpp"
#include "support/process.hpp"
#include "workstation/rig.hpp"

/// The real program, on real sockets of its own.
namespace samepulse::serve_test {
namespace {

using service::Fields;
using service::notice::texts;
using testing::HasSubstr;
using workstation_test::Background;
using workstation_test::eventually;
using workstation_test::Words;

constexpr auto kHello = R"({"type":"hello","protocol":1})";

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool says(const std::function<std::string()>& output, const std::string& text) {
  return eventually([&] { return output().find(text) != std::string::npos; });
}

Words redirected(const std::string& redirections, const Words& command) {
  return Words{"sh", "-c", "exec env \"$@\" " + redirections, "sh"} + command;
}

/// A named pipe, which is read only when the test says so.
class Pipe {
 public:
  explicit Pipe(std::string name) : path(std::move(name)) {
    EXPECT_EQ(::mkfifo(path.c_str(), 0600), 0);
    open();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() { close(); }

  void open() { end_ = ::open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC); }
  void close() { ::close(std::exchange(end_, -1)); }
  void fill() const {
    while (::write(end_, "\n", 1) == 1) continue;
  }

  /// All that came so far.
  const std::string& read() {
    std::array<char, 4096> some{};
    for (ssize_t count = 0; (count = ::read(end_, some.data(), some.size())) > 0;)
      heard_.append(some.data(), count);
    return heard_;
  }

  std::string path;

 private:
  int end_ = -1;
  std::string heard_;
};

/// The lines with `word`, and those that the log says it dropped.
std::pair<int, int> kept_and_dropped(const std::string& log, const std::string& word) {
  std::pair counts{0, 0};
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(word) != std::string::npos) ++counts.first;
    if (line.find("lines dropped: ") != std::string::npos)
      counts.second += std::stoi(line.substr(line.rfind(' ')));
  }
  return counts;
}

/// Says some things, and stops the loop when it is dropped.
struct Talker final : net::Conversation {
  Talker(net::Loop& its_loop, std::string& its_end) : loop(its_loop), end(its_end) {}

  void receive(std::string_view, bool) override {}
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
    return Words{"XDG_STATE_HOME=" + base, "XDG_CONFIG_HOME=" + base} + environment +
           Words{test::program("samepulse")} + words;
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

  /// After `start`, since the shell's `redirections` may hide the link.
  void restart(const std::string& redirections, const Words& flags = {}) {
    server.emplace(redirected(
        redirections, samepulse(Words{"serve", "--port", std::to_string(url.port)} + flags)));
    ASSERT_TRUE(eventually([&] {
      try {
        return get("/healthz").status == 200;
      } catch (const net::NetworkError&) {
        return false;
      }
    }));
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

/// A bare connection to the test's own server.
class Bare {
 public:
  Bare(std::uint16_t port, const std::string& bytes)
      : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(::connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }
  Bare(const Bare&) = delete;
  Bare& operator=(const Bare&) = delete;
  ~Bare() { ::close(socket_); }

  /// Until the server hangs up.
  [[nodiscard]] std::string answer() const {
    std::string all;
    std::array<char, 4096> some{};
    for (pollfd ready{socket_, POLLIN, 0}; ::poll(&ready, 1, 60'000) > 0;) {
      const auto count = ::read(socket_, some.data(), some.size());
      if (count <= 0) return all;
      all.append(some.data(), count);
    }
    return "still open";
  }

 private:
  int socket_;
};

TEST_F(Serve, StartsClosedToStrangersAndEndsCleanly) {
  start();
  EXPECT_THAT(link, testing::StartsWith("http://localhost:"));
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_THAT(get("/").content_type, HasSubstr("text/html"));
  EXPECT_EQ(get("/api/devices").status, 401);
  EXPECT_EQ(get("/api/devices", owner).status, 200);
  EXPECT_EQ(talk("", {}), "401");
  EXPECT_TRUE(says([&] { return server->err(); }, "Only watching"));
  for (const auto& file : std::filesystem::directory_iterator(state))
    EXPECT_EQ(file.status().permissions(), std::filesystem::perms(0600)) << file;
  EXPECT_EQ(std::filesystem::status(state).permissions(), std::filesystem::perms(0700));

  const test::Outcome second = test::run(samepulse({"serve", "--port", "0"}));
  EXPECT_EQ(second.exit_code, 2);
  EXPECT_THAT(second.err, HasSubstr("another `samepulse serve`"));
  const std::string fresh = test::run(samepulse({"serve", "--new-link"})).out;
  EXPECT_THAT(fresh, testing::StartsWith(url.origin()));
  EXPECT_EQ(post("/api/login", "", texts({{"code", fresh.substr(fresh.find('=') + 1, 43)}})).status,
            200);

  EXPECT_EQ(talk(owner, {kHello}, [&] { server->signal(SIGTERM); }), "1001 the service stopped");
  EXPECT_EQ(server->exit_code(), 0);
  const test::Outcome stopped = test::run(samepulse({"serve", "--new-link"}));
  EXPECT_EQ(stopped.exit_code, 2);
  EXPECT_THAT(stopped.err, HasSubstr("no service is using it"));
}

TEST_F(Serve, LocksWhenItsProgramCannotBeRun) {
  std::filesystem::create_directory(home / "bin");
  std::filesystem::copy(test::program("samepulse"), home / "bin");
  const std::string settings =
      home.write("lock.toml", fmt::format("on-lock = ['touch', '{}']", (home / "locked").string()));
  const auto expect_lock = [&](const char* fault) {
    const test::Outcome outcome =
        test::run({home / "bin/samepulse", "serve", "--config", settings});
    EXPECT_EQ(outcome.exit_code, 2) << fault;
    EXPECT_THAT(outcome.err, HasSubstr("samepulse-serve")) << fault;
    EXPECT_TRUE(std::filesystem::remove(home / "locked")) << fault;
  };
  expect_lock("it is missing");

  std::string program = test::read_file(test::program("samepulse-serve"));
  program.replace(program.find("libsqlite3.so"), 10, "libmissing");
  const std::filesystem::path broken = home.write("bin/samepulse-serve", program);
  expect_lock("it isn't executable");
  std::filesystem::permissions(broken, std::filesystem::perms::owner_all);
  expect_lock("a library of its is missing");
}

TEST_F(Serve, KeepsTheLoginLinkOutOfTheJournal) {
  const std::string script =
      R"(export JOURNAL_STREAM=$(stat -Lc %d:%i /proc/$$/fd/1); exec env "$@")";
  server.emplace(Words{"sh", "-c", script, "sh"} + samepulse({"serve", "--port", "0"}));
  EXPECT_TRUE(says([&] { return server->err(); }, "--new-link"));
  EXPECT_EQ(server->out(), "");
}

TEST_F(Serve, WorksLocksAndEndsWhileNobodyReadsIt) {
  start();
  const Pipe full(home / "pipe");
  full.fill();
  for (const std::string& redirections :
       Words{">" + full.path + " 2>&1", ">/dev/full 2>&1", ">&- 2>&-"}) {
    restart(redirections, {"--on-lock", "touch", "--on-lock-arg", home / "locked"});
    EXPECT_EQ(get("/api/devices", pair("Ring " + std::to_string(redirections.size()))).status, 403);
    server->signal(SIGTERM);
    EXPECT_EQ(server->exit_code(), 0) << redirections;
    EXPECT_TRUE(std::filesystem::remove(home / "locked")) << redirections;
  }

  Background failing(redirected("2>" + full.path, samepulse({"serve", "--guard-model", "none"})));
  EXPECT_EQ(failing.exit_code(), 2);
}

TEST_F(Serve, CountsTheLinesThatAClosedPipeLost) {
  Pipe log(home / "pipe");
  start();
  restart("2>" + log.path);
  ASSERT_TRUE(says([&] { return log.read(); }, "Only watching"));
  log.close();
  for (int i = 0; i < 40; ++i) pair(std::to_string(i));
  log.open();
  pair("Last");
  ASSERT_TRUE(says([&] { return log.read(); }, "Last"));
  const auto [kept, dropped] = kept_and_dropped(log.read(), "paired");
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(kept + dropped, 41);
}

TEST_F(Serve, ItsLogKeepsABoundedBacklogAndCountsTheRest) {
  Pipe log(home / "pipe");
  const pid_t writer = ::fork();
  if (writer == 0) {
    ::dup2(::open(log.path.c_str(), O_WRONLY), STDERR_FILENO);
    terminal::never_wait_for_readers();
    for (int i = 0; i < 100'000; ++i) terminal::print_message(fmt::format("entry {:93}", i));
    home.write("logged", "");
    ::sleep(120);
    ::_exit(0);
  }
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(home / "logged"); }));
  std::pair<int, int> counts;
  EXPECT_TRUE(eventually([&] {
    counts = kept_and_dropped(log.read(), "entry");
    return counts.first + counts.second == 100'000;
  }));
  EXPECT_GE(counts.first, 2560);
  EXPECT_LT(counts.first, 6000) << "the pipe, the lines being written, and the queue";
  ::kill(writer, SIGKILL);
  ::waitpid(writer, nullptr, 0);
}

TEST_F(Serve, AGuardTooLocksAndEndsWhileNobodyReadsIt) {
  const Pipe full(home / "pipe");
  full.fill();
  const std::string unread = ">" + full.path + " 2>&1";
  // The command fails, which is trouble to be told from another thread.
  const Words action{"--on-lock", "sh", "--on-lock-arg=-c", "--on-lock-arg",
                     fmt::format("echo $SAMEPULSE_REASON >'{}'; false", (home / "why").string())};
  Background file(redirected(unread, samepulse(Words{"guard", recording(60)} + action)));
  EXPECT_EQ(file.exit_code(), 1);
  EXPECT_EQ(test::read_file(home / "why"), "the stream ended\n");

  workstation_test::Desktop desktop;
  Background tied(redirected(
      unread, samepulse(Words{"guard", "-", "--lock-session", "c7", "--enrol-within", "1"} + action,
                        {desktop.environment()})));
  EXPECT_TRUE(desktop.answer_lock());
  tied.signal(SIGTERM);
  EXPECT_THAT(tied.exit_code(), testing::Optional(testing::Lt(128)));
}

TEST_F(Serve, DropsWhoeverIsMalformedFloodsOrStallsAndServesTheRest) {
  start();
  std::list<Bare> idle;
  for (int i = 0; i < 300; ++i) idle.emplace_back(url.port, "GET /heal");
  EXPECT_EQ(get("/healthz").status, 200);
  EXPECT_THAT(Bare(url.port, "\x16\x03\x01 not HTTP\r\n\r\n").answer(), HasSubstr(" 400 "));
  EXPECT_THAT(Bare(url.port, "GET / HTTP/1.1\r\nX: " + std::string(9000, 'x')).answer(),
              HasSubstr(" 413 "));
  EXPECT_THAT(
      Bare(url.port, "POST /api/pair HTTP/1.1\r\nContent-Length: 999999999999\r\n\r\n").answer(),
      HasSubstr(" 413 "));
  EXPECT_THAT(Bare(url.port, "GET /healthz HTTP/1.0\r\n\r\n").answer(), HasSubstr(" 403 "));

  const std::string credential = pair("Ring");
  EXPECT_EQ(talk(credential, {kHello, "{"}), "1008 not a JSON object");
  // A close frame can be lost to a client that is still writing. Silence would end in "no pong".
  EXPECT_THAT(talk(credential, {kHello, std::string(40'000, ' ')}),
              testing::AnyOf("1009 ", "1006 "));
  EXPECT_THAT(talk(credential, Words{kHello} + Words(20'000, R"({"type":"unlock"})")),
              testing::AnyOf("1008 too many messages", "1006 "));
  EXPECT_EQ(get("/api/devices", owner).status, 200);
  for (const Bare& stalled : idle) EXPECT_EQ(stalled.answer(), "");
}

TEST_F(Serve, KeepsEveryAcknowledgedPairingThroughKills) {
  Words credentials;
  for (int round = 0; round < 4; ++round) {
    start();
    credentials.push_back(pair(fmt::format("First {}", round)));
    const std::jthread killer([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(23 + 31 * round));
      server->signal(SIGKILL);
    });
    EXPECT_THROW(
        for (;;) {
          credentials.push_back(
              pair(std::to_string(credentials.size()) + " in " + std::to_string(round)));
          std::this_thread::sleep_for(std::chrono::milliseconds(1));
        },
        std::runtime_error);
  }
  start();
  for (const std::string& credential : credentials)
    EXPECT_EQ(get("/api/devices", credential).status, 403) << "a wearable's";
}

TEST_F(Serve, OnTheLanItSpeaksOnlyTlsUnderItsNameAndKeepsItsAuthority) {
  start({"--lan", "--hostname", "Desk.Test"});
  EXPECT_THAT(link, testing::StartsWith("https://desk.test:"));
  EXPECT_TRUE(says([&] { return server->err(); }, "Install a certificate"));
  EXPECT_THAT(server->out(), HasSubstr("█"));
  const std::string authority = test::read_file(tls / "authority.crt");
  EXPECT_EQ(get("/authority.crt").body, authority);
  EXPECT_EQ(
      Bare(url.port, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").answer().find("HTTP"),
      std::string::npos);
  EXPECT_THROW(net::Client(loop, url).fetch({"GET", "/healthz"}), net::NetworkError);
  const std::string named = fmt::format("desk.test:{}", url.port);
  EXPECT_EQ(test::run({"curl", "-sS", "--noproxy", "*", "--cacert", tls / "authority.crt",
                       "--resolve", named + ":127.0.0.1", "https://" + named + "/healthz"})
                .out,
            R"({"ok":true})");
  EXPECT_EQ(talk(pair("Ring"), {kHello, "{"}), "1008 not a JSON object");

  const Words own{"--certificate", tls / "certificate.pem", "--key", tls / "key.pem"};
  start(own + Words{"--hostname", "desk.test"});
  EXPECT_EQ(get("/authority.crt").status, 404);
  test::run(samepulse(
      {"serve", "--demo", "--hostname", "other.test", "--port", std::to_string(url.port)}));
  start({"--hostname", "desk.test"});
  EXPECT_EQ(get("/authority.crt").body, authority);
  server.reset();
  EXPECT_THAT(test::run(samepulse(Words{"serve", "--hostname", "other.test"} + own)).err,
              HasSubstr("is not for other.test"));
}

TEST_F(Serve, TakesSettingsFromAFileAndRefusesDoubtfulOnes) {
  std::filesystem::create_directory(state);
  home.write(
      "samepulse/service.toml",
      "\xEF\xBB\xBF# Mine\r\nOn_Lock = ['true', 'x']\r\nport = 1\r\nsecurity = 'Strict'\r\n");
  start();
  EXPECT_TRUE(says([&] { return server->err(); }, "On a lock: run true"));
  server.reset();
  for (const auto& [content, complaint] :
       {std::pair{"lock_sesion = true", "line 1: 'lock_sesion' is not a setting"},
        {"on_lock = 'xlock -x'", "must list a program"},
        {"lan = 'no'", "true or false"},
        {"port = 70000", "from 0 to 65535"},
        {"port =", "not TOML"},
        {"hostname = '192.168.1.9'", "passkeys don't work"},
        {"lock_session = true", "needs --wearable"},
        {"on_lock = ['true']\nwearable = 'Ring'\nport = 0", "no wearable named 'Ring'"},
        {"camera = 'tn-rppg'", "not installed"}}) {
    const test::Outcome outcome =
        test::run(samepulse({"serve", "--config", home.write("other.toml", content)}));
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  }
}

TEST_F(Serve, StreamPairsOnceAndPlaysARecordingOrAPort) {
  start();
  const Words play{"stream", recording(1), "--to", url.origin()};
  EXPECT_THAT(test::run(samepulse(play)).err, HasSubstr("pair it with --code"));
  const Words code{"--code", invite("File")};
  for (int run = 0; run < 2; ++run) EXPECT_EQ(test::run(samepulse(play + code)).exit_code, 3);
  EXPECT_THAT(test::run(samepulse(play + Words{"--json"})).out, HasSubstr(R"("state":"locked")"));
  EXPECT_THAT(test::run(samepulse({"stream", play[1], "--to", "http://desk.test"})).err,
              HasSubstr("needs https"));

  const workstation_test::Sketch sketch(home / "port",
                                        sim::open_sensor(sim::Person(1), sim::ring(), 600), 1);
  Background port(
      samepulse({"stream", home / "port", "--to", url.origin(), "--code", invite("Port")}));
  const auto devices = [&] { return get("/api/devices", owner).body; };
  EXPECT_TRUE(says(devices, R"("asks":true)")) << port.err();
  start();
  EXPECT_TRUE(says(devices, R"("asks":true)")) << "it comes back to a restarted service";
  client->fetch({.method = "DELETE", .path = "/api/devices/2", .credential = owner});
  EXPECT_EQ(port.exit_code(), 2);
  EXPECT_THAT(port.err(), HasSubstr("revoked"));
}

TEST_F(Serve, TiedToADesktopItEnrolsAtEachUnlockAndLocksWithTheWearableAndAtItsEnd) {
  const std::string name = "Ring $(reboot)";
  start();
  const std::string credential = home.write("token", pair(name));
  workstation_test::Desktop desktop;
  start({"--lock-session", "c7", "--wearable", name, "--on-lock", "printenv", "--on-lock-arg",
         "SAMEPULSE_DEVICE"},
        {desktop.environment()});
  const Words play =
      samepulse({"stream", recording(120), "--to", url.origin(), "--credential", credential});
  const Background ring(play);
  ASSERT_TRUE(says([&] { return server->err(); }, "trusted")) << ring.err() << server->err();
  ring.signal(SIGTERM);
  ASSERT_TRUE(desktop.answer_lock());
  const std::size_t logged = server->err().size();
  desktop.set_locked(false);
  EXPECT_TRUE(says([&] { return server->err().substr(logged); }, "enrolling"));
  EXPECT_TRUE(says([&] { return server->out() + server->err(); }, "\n" + name + "\n"));
  server->signal(SIGTERM);
  EXPECT_TRUE(desktop.answer_lock());
  EXPECT_EQ(server->exit_code(), 0);

  desktop.set_locked(false);
  Background failing(
      samepulse({"serve", "--lock-session", "c7", "--wearable", name, "--guard-model", "missing"},
                {desktop.environment()}));
  EXPECT_TRUE(desktop.answer_lock()) << "a start that fails";
  EXPECT_EQ(failing.exit_code(), 2);
}

}  // namespace
}  // namespace samepulse::serve_test
