#include <fmt/core.h>

#include <csignal>

#include "cli/json_line.hpp"
#include "cli/stream/credential.hpp"
#include "cli/stream/paced_source.hpp"
#include "eval/inputs.hpp"
#include "io/input_error.hpp"
#include "io/words.hpp"
#include "platform/sensors.hpp"
#include "platform/source_reader.hpp"
#include "service/device_client.hpp"

namespace samepulse::cli {
namespace {

using terminal::Exit;
using terminal::print_message;

constexpr double kSendEveryS = 0.1;
constexpr double kReconnectEveryS = 2;
/// The protocol shows a step of the clock as what it is to the guard: a hole.
constexpr double kStepHoleS = kMaxBridgedGapS + 0.1;

/// One source as one wearable, over as many connections as it takes.
class Streamer {
 public:
  Streamer(net::Loop& loop, net::Client& client, std::string credential, Sensor sensor, bool json)
      : loop_(loop),
        client_(client),
        credential_(std::move(credential)),
        sensor_(sensor),
        json_(json) {}

  /// A live source waits for a service that has gone to come back.
  Exit run(platform::SourceReader& reader, bool live) {
    live_ = live;
    loop_.on_termination([this] { finish(); });
    connect();
    loop_.every(kSendEveryS, [this, &reader] {
      auto [info, frames, links, notes, ended, failure] = reader.take({});
      for (const std::string& note : notes) print_message("samepulse: " + note);
      // The end waits a turn for the answers to the last frames.
      if (frames.empty() && failure) std::rethrow_exception(failure);
      if (frames.empty() && ended) return finish(live_ ? "the port has gone" : "");
      cut_at_steps(frames);
      if (device_ == nullptr) return;
      device_->send(frames);
      for (const session::LinkReport& report : links) device_->send(report);
    });
    loop_.run();
    if (!failure_.empty()) throw io::InputError(failure_);
    return verdict_;
  }

 private:
  void cut_at_steps(std::vector<Frame>& frames) {
    std::vector<Frame> kept;
    for (const Frame& frame : frames) {
      if (frame.clock_stepped) resume_s_ = frame.time_s + kStepHoleS;
      if (frame.time_s >= resume_s_) kept.push_back(frame);
    }
    frames = std::move(kept);
  }

  void connect() {
    const auto begin = [this](net::Peer& peer) {
      auto device = std::make_unique<service::DeviceClient>(
          peer, service::Hello{sensor_}, platform::boot_time_s,
          service::DeviceClient::Events{
              [this](const std::string& type, const service::Fields& message) {
                hear(type, message);
              },
              [this](net::Close code, std::string_view why) { hear_close(code, why); }});
      device_ = device.get();
      return device;
    };
    client_.open_socket("/api/socket", credential_, {{}, begin}, [this](unsigned status) {
      finish(status == service::Refusal::no_credential
                 ? std::string("the service doesn't know this credential: ") + kPairFirst
                 : fmt::format("the service refused the connection, with status {}", status));
    });
  }

  void reconnect() {
    loop_.after(kReconnectEveryS, [this] {
      try {
        connect();
      } catch (const net::NetworkError&) {
        reconnect();
      }
    });
  }

  void hear(const std::string& type, const service::Fields& message) {
    if (type == "state") note_state(message.text("state"));
    if (type == "result") {
      if (message.text("decision") == "reject" && verdict_ == Exit::undecided)
        verdict_ = Exit::refused;
      print("decision", message.text("decision"));
    }
    if (type == "refused")
      print_message("The service refused samples as " + io::printable(message.text("why")) + ".");
    if (type == "error") print_message(io::printable(message.text("message")));
  }

  void note_state(const std::string& state) {
    if (state != "locked") verdict_ = Exit::ok;
    if (state == "locked" && verdict_ == Exit::ok) verdict_ = Exit::refused;
    if (std::exchange(state_, state) != state) print("state", state);
  }

  void hear_close(net::Close code, std::string_view why) {
    device_ = nullptr;
    if (finished_) return loop_.stop();
    note_state("locked");
    const std::string cause = why.empty() ? "the connection was lost" : io::printable(why);
    if (!live_ || code == net::Close::bad_credential || code == net::Close::replaced)
      return finish(cause);
    print_message(cause + "; trying again");
    reconnect();
  }

  void print(const std::string& key, const std::string& value) const {
    const double time_s = platform::boot_time_s() - began_s_;
    terminal::print_result(json_ ? json_line({{"time_s", rounded(time_s)}, {key, value}})
                                 : fmt::format("{:7.1f} s  {}", time_s, io::printable(value)));
  }

  void finish(const std::string& failure = "") {
    if (std::exchange(finished_, true)) return;
    failure_ = failure;
    device_ != nullptr ? device_->hang_up() : loop_.stop();
  }

  net::Loop& loop_;
  net::Client& client_;
  std::string credential_;
  Sensor sensor_;
  bool json_;
  bool live_ = false;
  double began_s_ = platform::boot_time_s();
  double resume_s_ = -HUGE_VAL;
  service::DeviceClient* device_ = nullptr;
  std::string state_;
  Exit verdict_ = Exit::undecided;
  bool finished_ = false;
  std::string failure_;
};

Exit run_stream(const StreamArguments& arguments) {
  const bool live = platform::is_live_sensor(arguments.source);
  if (live && (arguments.start_s || arguments.at_unix_s))
    throw io::InputError("--start and --at are for recordings, not ports");
  std::signal(SIGPIPE, SIG_IGN);
  const net::Url url = net::Url::parse(arguments.url);
  net::Loop loop;
  // It hears of the end of the client's sockets, and so must outlive the client.
  std::optional<Streamer> streamer;
  net::Client client(loop, url, arguments.authority);
  // A source that can't be read must not use up the code.
  auto source = live ? platform::open_sensor(arguments.source, arguments.read, arguments.serial)
                     : eval::open_input(arguments.source, arguments.read);
  streamer.emplace(loop, client, obtain_credential(client, url, arguments), source->info().sensor(),
                   arguments.json);

  const double wait_s = arguments.at_unix_s ? *arguments.at_unix_s - platform::unix_time_s() : 0;
  const PacedSource::Playback playback{arguments.start_s.value_or(0),
                                       platform::boot_time_s() + wait_s};
  std::shared_ptr<io::Source> timed =
      live ? std::move(source) : std::make_unique<PacedSource>(std::move(source), playback);
  return streamer->run(*platform::SourceReader::start([timed] { return timed; }), live);
}

}  // namespace
}  // namespace samepulse::cli

/// `samepulse stream` becomes this program, with the arguments that it was given.
int main(int argc, char** argv) {
  using namespace samepulse;
  const auto declare = [](terminal::Command program) {
    cli::declare_stream(program, cli::run_stream);
  };
  return terminal::run_program("samepulse", "A wearable for the service.", declare, argc, argv);
}
