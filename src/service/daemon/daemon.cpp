#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/match/methods.hpp"
#include "io/input_error.hpp"
#include "io/models/model_set.hpp"
#include "io/words.hpp"
#include "platform/actions.hpp"
#include "platform/desktop/locker_keeper.hpp"
#include "platform/host_clock.hpp"
#include "service/daemon/address.hpp"
#include "service/daemon/installed_camera.hpp"
#include "service/net/addresses.hpp"
#include "service/qr_code.hpp"
#include "service/service.hpp"
#include "service/state_folder.hpp"

namespace samepulse::service {
namespace {

namespace fs = std::filesystem;
using terminal::print_message;

/// For the close frames to leave.
constexpr double kFarewellS = 0.2;

/// Nothing of a demo touches the real pairings.
fs::path database_of(const ServeSettings& settings, bool demo) {
  return state_folder(settings.state) / (demo ? "demo.db" : "service.db");
}

/// As a shell finds it whose PATH is the usual one.
std::string program_path() {
  std::error_code error;
  const fs::path folder = fs::read_symlink("/proc/self/exe", error).parent_path();
  return folder == "/usr/bin" || folder == "/usr/local/bin" ? "samepulse" : folder / "samepulse";
}

/// Whether systemd logs standard output, where no credential belongs.
bool writes_to_journal() {
  const char* journal = std::getenv("JOURNAL_STREAM");
  struct stat output{};
  return journal != nullptr && ::fstat(STDOUT_FILENO, &output) == 0 &&
         fmt::format("{}:{}", output.st_dev, output.st_ino) == journal;
}

/// False if standard output is closed, which is no reason to stop serving.
bool show(const std::string& link, bool with_qr_code) try {
  terminal::print_result(link);
  if (with_qr_code) terminal::print_result(qr_code_for_terminal(link));
  return true;
} catch (const std::runtime_error&) {
  return false;
}

/// The service with its sockets and threads.
class Daemon {
 public:
  Daemon(const ServeSettings& settings, net::Loop& loop, platform::Actions& actions, bool demo)
      : settings_(settings),
        loop_(loop),
        actions_(actions),
        database_(database_of(settings, demo)),
        lock_(lock_database(database_)),
        guard_model_(models::Job::guard, models::Method::standard, settings.guard_model),
        match_model_(models::Job::match, models::Method::standard, settings.match_model),
        matcher_(match::make_matcher(match_model_.only(),
                                     settings.security.value_or(match::Security::standard))),
        address_(settings, database_.parent_path()),
        server_(net::Server::bind(loop_, address_.server)),
        url_{address_.server.tls.has_value(), address_.host, server_->port()},
        service_(database_, surroundings(demo)),
        hashing_(loop_) {}

  /// Its conversations must end before the service does.
  ~Daemon() { server_->stop(); }

  terminal::Exit run(const platform::Settings& action_settings) {
    if (settings_.wearable && !service_.has_wearable(*settings_.wearable)) {
      throw io::InputError(fmt::format("no wearable named '{}' is paired: pair it first",
                                       io::printable(*settings_.wearable)));
    }
    loop_.on_termination([this] { wind_down(); });
    loop_.every(Service::kTickS, [this] { service_.tick(); });
    loop_.every(1, [this] { actions_.still_guarding(); });
    server_->start(service_.handler());

    greet();
    print_message(cli::describe_actions(action_settings, actions_.session()));
    loop_.run();
    return terminal::Exit::ok;
  }

  /// The loop runs only while `daemon` points to one.
  static platform::Listener desktop_listener(net::Loop& loop, Daemon*& daemon, double within_s) {
    return {.unlocked =
                [&loop, &daemon, within_s] {
                  loop.post([&daemon, within_s] {
                    daemon->service_.desktop_unlocked(*daemon->settings_.wearable, within_s);
                  });
                },
            .locked =
                [&](session::Reason reason) {
                  loop.post([&daemon, reason] { daemon->service_.desktop_locked(reason); });
                },
            .ended =
                [&](const std::string& why) {
                  print_message(why);
                  loop.post([&daemon] { daemon->wind_down(); });
                },
            .trouble = print_message};
  }

 private:
  Surroundings surroundings(bool demo) {
    const auto& certificate = address_.own_certificate;
    return {.url = url_,
            .guard_model = guard_model_.only(),
            .matcher = *matcher_,
            .guard_security = settings_.guard_security.value_or(match::Security::standard),
            .longest_pause_s = settings_.longest_pause_s,
            .camera = installed_camera(settings_.camera.value_or(video::CameraMethod::automatic)),
            .demo = demo,
            .authority = certificate ? certificate->authority_pem : "",
            .paths = {program_path(), fs::absolute(database_.parent_path()),
                      certificate ? fs::absolute(certificate->authority) : ""},
            .lan_addresses = settings_.lan ? net::own_ipv4_addresses : nullptr,
            .now_s = platform::boot_time_s,
            .unix_s = platform::unix_time_s,
            .for_hashing = [this](net::Job job) { hashing_.run(std::move(job)); },
            .log = print_message,
            .on_state = [this](const std::string& name,
                               const session::Event& event) { act(name, event); }};
  }

  void act(const std::string& wearable, const session::Event& event) {
    if (settings_.wearable.value_or(wearable) == wearable) actions_.act_on(wearable, event);
  }

  void greet() {
    const std::string serving = fmt::format("Serving {}, on {}.", url_.origin(),
                                            settings_.lan ? "every address" : "this machine only");
    const bool shown = !writes_to_journal() && show(service_.new_login_link(), settings_.lan);
    print_message(serving +
                  (shown ? " Open the link above to log in: it works once, within 15 minutes."
                         : " For a login link, run `samepulse serve --new-link`, with any --demo, "
                           "--state or --config that this has."));
    if (address_.own_certificate) print_message(address_.how_to_trust(url_));
    if (!settings_.lan) return;
    // A name server that is slow must hold up neither the start nor the end.
    std::thread([url = url_] {
      if (const std::string advice = check_name(url); !advice.empty()) print_message(advice);
    }).detach();
  }

  void wind_down() {
    service_.stop();
    server_->say_goodbye();
    loop_.after(kFarewellS, [this] { loop_.stop(); });
  }

  const ServeSettings& settings_;
  net::Loop& loop_;
  platform::Actions& actions_;
  fs::path database_;
  io::Descriptor lock_;
  models::ModelSet guard_model_;
  models::ModelSet match_model_;
  std::unique_ptr<match::Matcher> matcher_;
  ServeAddress address_;
  std::shared_ptr<net::Server> server_;
  net::Url url_;
  Service service_;
  net::Worker hashing_;
};

/// For the daemon that is running.
terminal::Exit print_login_link(const ServeSettings& settings, bool demo) {
  const fs::path database = database_of(settings, demo);
  if (!is_database_locked(database))
    throw io::InputError(
        database.string() +
        ": no service is using it: start one, or give the --state and --demo that it has");
  terminal::print_result(Service::new_login_link(database, platform::unix_time_s()));
  return terminal::Exit::ok;
}

/// Serves until a signal ends it. A start that fails sets off the lock actions.
terminal::Exit serve(const ServeArguments& arguments) {
  if (arguments.new_link) return print_login_link(arguments.settings(), arguments.demo);
  const ServeSettings settings = arguments.settings_to_serve();
  const platform::Settings actions = checked_actions(settings, arguments.demo);
  // A core dump would put pulses on the disk.
  const rlimit no_core{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core);
  std::signal(SIGPIPE, SIG_IGN);
  // A limit on a file's size is then a full disk, and no crash.
  std::signal(SIGXFSZ, SIG_IGN);
  terminal::never_wait_for_readers();
  net::raise_descriptor_limit();
  net::Loop loop;
  Daemon* running = nullptr;
  // It comes early, so that a start that fails locks too, and so that it forks before any thread.
  platform::Actions locks(actions, Daemon::desktop_listener(loop, running, actions.enrol_within_s));
  try {
    Daemon daemon(settings, loop, locks, arguments.demo);
    running = &daemon;
    if (arguments.demo)
      print_message("Demo: its wearables, their wearers and one camera are simulated.");
    return daemon.run(actions);
  } catch (const std::exception& error) {
    locks.explain_end(error.what());
    throw;
  }
}

}  // namespace
}  // namespace samepulse::service

/// `samepulse serve` becomes this program, with the arguments that it was given.
int main(int argc, char** argv) {
  using namespace samepulse;
  if (const auto code = platform::desktop::act_as_keeper(argc, argv)) return *code;
  const auto declare = [](terminal::Command program) {
    service::declare_serve(program, service::serve);
  };
  return terminal::run_program("samepulse", "The service.", declare, argc, argv);
}
