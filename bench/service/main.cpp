// Holds many simulated wearables on a `samepulse serve` of its own, over TLS on loopback. It
// unlocks them, hands them over, and prints how soon the decisions came and what the service took.
#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "platform/host_clock.hpp"
#include "service/crowd.hpp"
#include "service/notices.hpp"
#include "service/phone.hpp"
#include "support/process.hpp"
#include "workstation/rig.hpp"

namespace samepulse::load {
namespace {

using service::Fields;
using service::notice::texts;

constexpr std::size_t kUsualWearables = 2000;
constexpr double kSteadyS = 30;
constexpr double kAfterHandOverS = 60;
constexpr double kLongestS = 600;

/// A line of /proc/PID/status, in kB.
double memory_kb(pid_t process, const std::string& key) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == key) status >> kibibytes;
  }
  return kibibytes * 1.024;
}

double cpu_s(pid_t process) {
  clockid_t clock{};
  clock_getcpuclockid(process, &clock);
  return platform::seconds_on(clock);
}

void print_delays(const char* what, std::vector<double> delays_s) {
  if (delays_s.empty()) throw std::runtime_error("nothing was decided");
  std::ranges::sort(delays_s);
  const auto ms = [&](double share) {
    return 1000 *
           delays_s[static_cast<std::size_t>(share * static_cast<double>(delays_s.size() - 1))];
  };
  fmt::print("{:<16} {:5}   median {:4.0f} ms   99% {:4.0f} ms   worst {:4.0f} ms\n", what,
             delays_s.size(), ms(0.5), ms(0.99), ms(1));
}

class Office {
 public:
  Office(net::Client& client, const std::string& link)
      : client_(client),
        owner_(post("/api/login", "", texts({{"code", link.substr(link.find('=') + 1)}}))
                   .text("token")) {}

  std::string pair(const std::string& kind, const std::string& name) {
    const std::string code =
        post("/api/codes", owner_, texts({{"kind", kind}, {"name", name}, {"proof", "pin"}}))
            .text("code");
    return post("/api/pair", "", texts({{"code", code}, {"pin", Phone::kPin}})).text("token");
  }

 private:
  Fields post(const std::string& path, const std::string& credential, const std::string& body) {
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
      const net::Response answer =
          client_.fetch({.method = "POST", .path = path, .credential = credential, .body = body});
      if (answer.status != service::Refusal::too_many) return Fields(answer.body);
    }
  }

  net::Client& client_;
  std::string owner_;
};

void run(std::size_t count) {
  net::raise_descriptor_limit();
  const test::TempDir folder;
  workstation_test::Background server({test::program("samepulse"), "serve", "--port", "0",
                                       "--hostname", "localhost", "--state", folder.path(),
                                       "--config", folder.write("none.toml", "")});
  workstation_test::eventually([&] { return server.out().ends_with('\n'); });
  const std::string link = server.out().substr(0, server.out().size() - 1);

  net::Loop loop;
  Crowd crowd(count, kLongestS);
  Phone phone(crowd);
  net::Client client(loop, net::Url::parse(link), folder / "certificates/localhost/authority.crt");
  Office office(client, link);
  const double idle_kb = memory_kb(server.id(), "VmRSS:");
  std::vector<std::string> credentials(count);
  for (std::size_t i = 0; i < count; ++i)
    credentials[i] = office.pair("wearable", std::to_string(i));
  phone.connect(client, office.pair("phone", "Phone"));
  const double paired_cpu_s = cpu_s(server.id());
  crowd.start(loop, client, credentials);
  phone.start(loop);

  std::optional<double> full_s;
  double full_cpu_s = 0;
  std::optional<double> steady_share;
  loop.every(1, [&] {
    const double now_s = crowd.now_s();
    if (!full_s && phone.has_finished()) {
      full_s = now_s;
      full_cpu_s = cpu_s(server.id());
      crowd.hand_over_from(now_s + kSteadyS);
    }
    if (full_s && !steady_share && now_s >= *full_s + kSteadyS)
      steady_share = (cpu_s(server.id()) - full_cpu_s) / (now_s - *full_s);
    if (now_s > std::min(full_s.value_or(kLongestS) + kSteadyS + kAfterHandOverS, kLongestS - 2))
      loop.stop();
  });
  loop.run();
  if (!full_s || !steady_share)
    throw std::runtime_error("the wearables weren't all matched in time");

  const Tally& tally = crowd.tally();
  fmt::print(
      "{} simulated wearables at 64 Hz, with all channels and TLS: {} accepted, {} guarded at "
      "once, {} locked after the "
      "hand-over, "
      "{} dropped, {} told that samples were refused\n",
      count, tally.accepted, tally.most_guarded, tally.locked, tally.dropped, tally.refused);
  print_delays("match results", tally.match_delays_s);
  print_delays("changes of state", tally.state_delays_s);
  print_delays("doubts in a hole", tally.hole_delays_s);
  std::vector<double> all = tally.match_delays_s;
  all.insert(all.end(), tally.state_delays_s.begin(), tally.state_delays_s.end());
  all.insert(all.end(), tally.hole_delays_s.begin(), tally.hole_delays_s.end());
  print_delays("all decisions", all);
  fmt::print("peak memory over idle: {:.0f} kB for each\n",
             (memory_kb(server.id(), "VmHWM:") - idle_kb) / static_cast<double>(count));
  fmt::print(
      "cores used: {:.3f} during the looks, {:.3f} with all under guard, {:.3f} from the last look "
      "to the end\n",
      (full_cpu_s - paired_cpu_s) / *full_s, *steady_share,
      (cpu_s(server.id()) - full_cpu_s) / (crowd.now_s() - *full_s));
}

}  // namespace
}  // namespace samepulse::load

int main(int argc, char** argv) try {
  samepulse::load::run(argc > 1 ? std::stoul(argv[1]) : samepulse::load::kUsualWearables);
} catch (const std::exception& error) {
  std::fprintf(stderr, "service_bench [WEARABLES]: %s\n", error.what());
  return 1;
}
