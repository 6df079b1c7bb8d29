#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <list>

#include "serve_fixture.hpp"
#include "service/net/addresses.hpp"
#include "service/net/certificate.hpp"
#include "service/state_folder.hpp"

namespace samepulse::serve_test {
namespace {

using testing::HasSubstr;

constexpr auto kHello = R"({"type":"hello","protocol":1})";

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

TEST_F(Serve, OnTheLanItSaysWhatToDoAboutItsNameAndAnswersByAddress) {
  const auto err = [&] { return server->err(); };
  // The other addresses of this machine came later, and must not end the installed authority.
  const std::string authority =
      net::own_certificate(service::state_folder(tls), "desk.test", {"127.0.0.2"}).authority_pem;
  start({"--lan", "--hostname", "desk.test"});
  EXPECT_TRUE(says(err, "desk.test doesn't resolve here"));
  EXPECT_THAT(err(), HasSubstr("pair phones with a PIN"));
  const std::vector<std::string> addresses = net::own_ipv4_addresses();
  for (const std::string& address : addresses)
    EXPECT_THAT(err(), HasSubstr(fmt::format("https://{}:{}/authority.crt", address, url.port)));
  EXPECT_EQ(err().find("older than the address") == std::string::npos, addresses.empty());
  net::Client by_address(loop, {true, "127.0.0.2", url.port}, tls / "authority.crt");
  EXPECT_EQ(by_address.fetch({"GET", "/authority.crt"}).body, authority);

  tls = state / "certificates/localhost";
  start({"--lan", "--hostname", "localhost"});
  EXPECT_TRUE(says(err, "leads only to loopback"));
  EXPECT_THAT(net::own_certificate(tls, "localhost", addresses).lacks, testing::IsEmpty());
}

TEST_F(Serve, TakesSettingsFromAFileAndRefusesDoubtfulOnes) {
  std::filesystem::create_directory(state);
  home.write("samepulse/service.toml",
             "\xEF\xBB\xBF# Mine\r\nOn_Lock = ['true', 'x']\r\nport = 1\r\nsecurity = 'Strict'\r\n"
             "guard-security = 'convenient'\r\n");
  start();
  EXPECT_TRUE(says([&] { return server->err(); }, "On a lock: run true"));
  server.reset();
  for (const auto& [content, complaint] :
       {std::pair{"lock_sesion = true", "line 1: 'lock_sesion' is not a setting"},
        {"on_lock = 'xlock -x'", "must list a program"},
        {"lan = 'no'", "true or false"},
        {"port = 70000", "from 0 to 65535"},
        {"guard_security = 'lax'", "must be one of"},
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

TEST_F(Serve, StreamKeepsTheCredentialOfEachWearableFromOneSource) {
  start();
  const Words play{"stream", recording(0.3), "--to", url.origin()};
  const auto run = [&](const Words& flags) { return test::run(samepulse(play + flags)); };
  const auto plays_as = [&](const Words& flags, const std::string& name) {
    const Background stream(samepulse(play + Words{"--at", "9e9"} + flags));
    return says([&] { return get("/api/devices", owner).body; },
                fmt::format(R"("name":"{}","opened_by":null,"reason":"not matched yet")", name));
  };
  const Words first{"--code", invite("Ring 💍")};
  EXPECT_THAT(run(first).err, HasSubstr("Paired as Ring 💍."));
  EXPECT_THAT(run({"--code", invite("Band")}).err, HasSubstr("from before is kept"));
  EXPECT_TRUE(plays_as(first, "Ring 💍"));
  EXPECT_TRUE(plays_as({}, "Band"));
  EXPECT_THAT(run({"--code", "WRONG"}).err, HasSubstr("the stored credential is used"));

  client->fetch({.method = "DELETE", .path = "/api/devices/2", .credential = owner});
  EXPECT_THAT(run({}).err, HasSubstr("doesn't know this credential"));
  EXPECT_THAT(run({"--code", invite("Band")}).err, HasSubstr("Paired as Band."));
  EXPECT_TRUE(plays_as({}, "Band"));

  const std::string file = home.write("token", pair("Watch") + "\n");
  for (const char* name : {"Clip", "Tag", "Cuff"})
    EXPECT_EQ(run({"--code", invite(name), "--credential", file}).exit_code, 3);
  EXPECT_TRUE(plays_as({"--credential", file + ".old1"}, "Watch"));
  EXPECT_TRUE(plays_as({"--credential", file + ".old2"}, "Clip"));
  EXPECT_TRUE(plays_as({"--credential", file + ".old3"}, "Tag"));
  EXPECT_TRUE(plays_as({"--credential", file}, "Cuff"));

  const Words spare{"--code", invite("Spare"), "--credential"};
  EXPECT_THAT(run(spare + Words{play[1]}).err, HasSubstr("replace an input"));
  EXPECT_THAT(run(spare + Words{state}).err, HasSubstr("needs a plain file"));
}

TEST_F(Serve, StreamDoesNotShowACredentialToAnotherServiceWhenItPairs) {
  start();
  const std::string file = home / "token";
  const Words play{"stream", recording(0.3), "--credential", file};
  const auto run = [&](const std::string& code) {
    return test::run(samepulse(play + Words{"--to", url.origin(), "--code", code}));
  };
  const std::string code = invite("Ring");
  for (int time = 0; time < 2; ++time) EXPECT_EQ(run(code).exit_code, 3);
  const std::string held = test::read_file(file);

  // Under another origin, the same service would take the credential if it were shown it.
  url.host = "127.0.0.1";
  EXPECT_THAT(run(code).err, HasSubstr("leave out --code"));
  EXPECT_EQ(test::read_file(file), held);
  const std::string said = run(invite("Band")).err;
  EXPECT_THAT(said, HasSubstr("Paired as Band."));
  EXPECT_THAT(said, testing::Not(HasSubstr("Ring")));
  EXPECT_EQ(test::read_file(file + ".old1"), held);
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
